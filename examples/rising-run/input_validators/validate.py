import re
import sys

NUMBER = r"(?:0|[1-9][0-9]*)"

text = sys.stdin.read()
assert re.fullmatch(rf"{NUMBER}\n{NUMBER}(?: {NUMBER})*\n", text)
n, *heights = map(int, text.split())
assert 1 <= n <= 100_000
assert len(heights) == n
assert max(heights) <= 9_000
sys.exit(42)
