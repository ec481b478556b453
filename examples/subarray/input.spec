t: 1..20
repeat t {
  n: 1..2e5
  a[n]: -1e9..1e9
}
require sum(n) <= 2e5
