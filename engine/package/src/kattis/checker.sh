message=$3/judgemessage.txt
output=$(mktemp "$3/output.XXXXXX") && cat >"$output" || exit 1
START "$1" "$output" "$2" >"$message" 2>&1
status=$?
rm -f "$output"
