# For each query print YES if the substrings of length k at positions a and b are equal, else NO.
n: 1..5e5, q: 1..1.5e5
s: /[a-z]{n}/
repeat q {
  a: 1..n, b: 1..n, k: 1..n-max(a, b)+1
}
