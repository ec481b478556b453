"""Every parse tree of an `expression`."""


def values(text: str) -> list[int]:
    return [
        a + b if operator == "+" else a * b
        for at, operator in enumerate(text)
        if operator in "+*"
        for a in values(text[:at])
        for b in values(text[at + 1 :])
    ] or [int(text)]


while (line := input()) != "END":
    print(min(values(line)), max(values(line)))
