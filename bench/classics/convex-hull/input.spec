# Print the number of corners of the convex hull, and twice its area.
# Points may coincide. A hull that is a point has one corner, and a segment has two.
n: 1..2e5
repeat n {
  x: -1e9..1e9, y: -1e9..1e9
}
