message=$3/judgemessage.txt
trap '' PIPE
START "$1" "${input:-/dev/null}" "$2" 2>"$message"
status=$?
# The program has left, or has said what cannot be read.
[ $status = 1 ] && grep -qE '^(EOFError|BrokenPipeError|ValueError|IndexError)' "$message" && exit 43
