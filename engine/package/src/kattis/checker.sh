message=$3/judgemessage.txt
output=$(mktemp "$3/output.XXXXXX") && cat >"$output" || exit 1
START "$1" "$output" "$2" >"$message" 2>&1
status=$?
rm -f "$output"
case $status in 0) exit 42 ;; 1 | 2 | 4 | 8) ;; *) exit 1 ;; esac
# Runtimes use the same codes when they cannot start, or for an uncaught exception.
grep -q AssertionError "$message" && exit 43
grep -qE "^(Traceback \(most|SyntaxError|Exception in thread|    at )|can't open file|main class" "$message" && exit 1
exit 43
