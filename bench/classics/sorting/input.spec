# Print the numbers in non-decreasing order.
n: 1..3e5
a[n]: -2147483648..2147483647
