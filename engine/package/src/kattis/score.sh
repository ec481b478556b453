status=$?
[ $status = 42 ] && [ ! -f "$3/score.txt" ] || exit $status
share=$(cat "$3/score_multiplier.txt" 2>/dev/null || echo 1)
rm -f "$3/score_multiplier.txt"
awk -v share="$share" -v worth="${worth:-0}" 'BEGIN { printf "%.10g\n", share * worth }' >"$3/score.txt"
exit 42
