errors=$(START "$@" 2>&1 >/dev/null)
status=$?
printf '%s\n' "$errors" >&2
case $status in 0 | 42) exit 42 ;; esac
# A validator that cannot start, or that crashes, has given no verdict.
case $errors in
*ModuleNotFoundError* | *ImportError* | *SyntaxError* | *NameError* | *MemoryError* | \
    *RecursionError* | *StackOverflowError* | *ClassNotFoundException* | *LinkageError* | \
    *ReferenceError* | *MODULE_NOT_FOUND* | *"can't open file"*) exit 1 ;;
esac
# 134 is a failed assertion.
if [ $status -ge 126 ] && [ $status -le 192 ] && [ $status -ne 134 ]; then exit $status; fi
exit 43
