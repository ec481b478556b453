"""Prints 2 if a file needs names that only Python 2 has, 1 if it reads as Python 2, -1 if it reads
as Python 3, and 0 if only a Python 2 compiler could tell.
"""

import re
import sys

TEXT_OR_COMMENT = r"""(?s)#[^\n]*|("{3}|'{3})(\\.|.)*?\1|(["'])(\\.|[^\n])*?\3"""
OLD_SYNTAX = (
    r"""(?m)(^|[:;])\s*(print|exec)([ \t]+[\w\[{+~`-]|[ \t]*("|>>))|\bexcept\s+[\w.()]+\s*,"""
    r"""|\braise\s+[\w.]+\s*,|<>|`.+`|\b\d+[lL]\b|\bur"|\blambda\s*\("""
)
OLD_NAMES = r"\b(raw_input|xrange)\b"
# A program for both versions defines the old names, or asks whether it may use them.
FOR_BOTH = r"\b(raw_input|xrange)\s*=[^=]|\b(def|as|import)\s+(raw_input|xrange)|NameError|version"
NEW_SYNTAX = r"""\b(r?f|fr)"|\bnonlocal\b|:=|\)\s*->|\bstd(in|out)\.buffer\b"""
# Python 2 allows these only after it has been told to.
NEW_PRINT = r"\bprint\s*\((\*|.*\b(end|sep|file|flush)\s*=)"
NEW_INPUT = r"\binput\(\)\s*\.\s*(split|r?strip)"

with open(sys.argv[1], "rb") as file:
    source = file.read()
code = re.sub(TEXT_OR_COMMENT, lambda found: '""' * (found[0][0] != "#"), source.decode("latin-1"))


def has(pattern: str) -> bool:
    return re.search(pattern, code) is not None


def is_misindented() -> bool:
    try:
        compile(source, "", "exec")
    except SyntaxError as error:
        return isinstance(error, IndentationError)
    return False


if (
    has(NEW_SYNTAX)
    or (has(NEW_PRINT) and not has("print_function"))
    or (has(NEW_INPUT) and not has(r"\binput\s*=|\bdef input\b|\bas input\b|" + OLD_NAMES))
):
    print(-1)
elif has(OLD_NAMES + r"\s*\(") and not has(FOR_BOTH):
    print(2)
elif has(OLD_SYNTAX) or has(OLD_NAMES):
    print(1)
else:
    print(-is_misindented())
