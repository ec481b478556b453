# For each number print YES if it is prime, and NO otherwise.
t: 1..500
repeat t {
  n: 1..9223372036854775807
}
