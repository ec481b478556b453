award=$(awk -F '[ ()]+' '/^partially correct \(/ { own = $3 / 100 } /^points / { own = $2 } END { print own }' "$message")
if [ $status = 7 ] || grep -q '^partially correct (' "$message"; then
    [ -n "$award" ] || exit 1
    is() { awk -v award="$award" "BEGIN { exit !(award $1) }"; }
    if [ -z "$is_scored" ]; then is '>= 1' && exit 42 || exit 43; fi
    if is '<= 1'; then echo "$award" >"$3/score_multiplier.txt"; else echo "$award" >"$3/score.txt"; fi
    exit 42
fi
case $status in 0) exit 42 ;; 1 | 2 | 4 | 8) ;; *) exit 1 ;; esac
# Runtimes use the same codes when they cannot start, or for an uncaught exception.
grep -q AssertionError "$message" && exit 43
grep -qE "^(Traceback \(most|SyntaxError|Exception in thread|    at )|can't open file|main class" "$message" && exit 1
exit 43
