# Scans the whole text for each of the N starting places.
while n := int(input()):
    letters = input().replace(" ", "").upper()
    text = [""] * len(letters)
    used = 0
    for start in range(n):
        for place in range(len(text)):
            if place % n == start:
                text[place] = letters[used]
                used += 1
    print("".join(text))
