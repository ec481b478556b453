# Print how many times the pattern occurs in the text. Occurrences may overlap.
text: /[a-z]{1,1000000}/
pattern: /[a-z]{1,1000000}/
