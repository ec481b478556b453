n: 1..2e5, q: 1..2e5
a[n]: -1e9..1e9
repeat q {
  either { "1", i: 1..n, x: -1e9..1e9 }
  or     { "2", l: 1..n, r: l..n }
}
