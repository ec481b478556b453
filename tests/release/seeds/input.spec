t: 1..4
repeat t {
  n: 1..300
  a[n]: 1..1000
}
