"""The generator that a contestant would write for `expression`."""

import random
import sys

# online-judge-tools gives no seed.
random.seed(int(sys.argv[1]) if sys.argv[1:] else None)
text = str(random.randint(0, 9))
for _ in range(random.randint(0, 5)):
    text += random.choice("+*") + str(random.randint(0, 9))
print(text)
print("END")
