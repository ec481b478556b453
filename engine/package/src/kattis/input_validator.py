"""Accepts exactly the inputs that were exported, since the problem has no validator's source."""

import hashlib
import sys

# The hash of each input.
CHECKED = """"""

sys.exit(42 if hashlib.sha256(sys.stdin.buffer.read()).hexdigest() in CHECKED.split() else 43)
