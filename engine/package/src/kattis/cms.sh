message=$3/judgemessage.txt
output=$(mktemp "$3/output.XXXXXX") && cat >"$output" || exit 1
share=$(START "$1" "$2" "$output" 2>"$message") || exit 1
rm -f "$output"
status=$(echo "$share" | awk 'NR == 1 { print ($1 >= 1 ? 0 : $1 <= 0 ? 1 : 7) }')
[ "$status" != 7 ] || printf '\npoints %s\n' "$share" >>"$message"
