# Too slow: evaluates the closed form exactly, with integers of up to two million bits.
import sys


def repaid(debt: int, payment: int, months: int, hundredths: int) -> bool:
    if hundredths == 0:
        return months * payment >= debt
    grown: int = (120000 + hundredths) ** months
    unit: int = 120000**months
    return debt * grown * hundredths <= payment * (grown - unit) * 120000


def main() -> None:
    for line in sys.stdin:
        x, y, n, r = line.split()
        if n == "0":
            break
        print("YES" if repaid(int(x), int(y), 12 * int(n), round(float(r) * 100)) else "NO")


main()
