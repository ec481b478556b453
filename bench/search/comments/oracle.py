import re

print(re.sub(r"<!--.*?(-->|$)", "", input()).count("<"))
