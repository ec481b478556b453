# Mistake: the closed form divides by the rate, which may be 0.
import sys


def repaid(debt: int, payment: int, months: int, rate: float) -> bool:
    growth = (1 + rate) ** months
    return debt * growth <= payment * (growth - 1) / rate


def main() -> None:
    answers = []
    for line in sys.stdin:
        x, y, n, r = line.split()
        if n == "0":
            break
        answers.append("YES" if repaid(int(x), int(y), 12 * int(n), float(r) / 1200) else "NO")
    print("\n".join(answers))


main()
