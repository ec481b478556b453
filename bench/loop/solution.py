"""A right solution of `expression` that stays within the time limit in Python."""

while (line := input()) != "END":
    tokens = line.replace("+", " + ").replace("*", " * ").split()
    term = int(tokens[0])
    total, lows, sums = 0, [], [(1, 0, term)]
    for operator, number in zip(tokens[1::2], map(int, tokens[2::2]), strict=True):
        if operator == "+":
            total, term = total + term, number
            sums = [(factor, done + last, factor * number) for factor, done, last in sums]
            continue
        if term == 0:
            lows.append(total)
        total, term = total if number else 0, term * number
        best = max(done + last for _, done, last in sums)
        sums = [(factor, done, last * number) for factor, done, last in sums]
        sums.append((best, 0, best * number))
    print(min([*lows, total + term]), max(done + last for _, done, last in sums))
