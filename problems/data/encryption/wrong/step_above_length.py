# Guards against N above the length of the line, but not above the number of letters.
while n := int(input()):
    line = input()
    letters = line.replace(" ", "").upper()
    if n > len(line):
        print(letters)
        continue
    text = [""] * len(letters)
    start = place = 0
    unused = iter(letters)
    while start < n:
        text[place] = next(unused)
        place += n
        if place >= len(text):
            start += 1
            place = start
    print("".join(text))
