# Mistake: stops one month early, so the last payment is missing.
import sys


def repaid(debt: int, payment: int, months: int, rate: float) -> bool:
    if rate == 0:
        return months * payment >= debt
    growth = (1 + rate) ** months
    return debt * growth <= payment * (growth - 1) / rate


def main() -> None:
    answers = []
    for line in sys.stdin:
        x, y, n, r = line.split()
        if n == "0":
            break
        answers.append("YES" if repaid(int(x), int(y), 12 * int(n) - 1, float(r) / 1200) else "NO")
    print("\n".join(answers))


main()
