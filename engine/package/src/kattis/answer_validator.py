"""Refuses an answer file that has changed since it was checked against its input.

Called as `answers.py INPUT < ANSWER`. A test that was added later need only be in whole lines.
"""

import hashlib
import sys
from pathlib import Path

# The hash of each input, and then of its answer.
CHECKED = """"""

given = hashlib.sha256(Path(sys.argv[1]).read_bytes()).hexdigest()
answer = sys.stdin.buffer.read()
known = dict(line.split() for line in CHECKED.splitlines() if line).get(given)
is_whole = not answer or answer.endswith(b"\n")
sys.exit(42 if is_whole and known in (None, hashlib.sha256(answer).hexdigest()) else 43)
