# Tries one program of a package, in a scratch folder that holds a test's input and answer.
job=$1 language=$2 define=$3 place=$4
export PYTHONNOUSERSITE=1
mkdir program feedback || exit 1
case $place in
*.java) cp "$place" program ;;
*) if [ -d "$place" ]; then cp -R "$place/." program; else cp "$place" "program/main.${place##*.}"; fi ;;
esac
[ ! -f "${place%/*}/testlib.h" ] || cp "${place%/*}/testlib.h" program
start=Main
case $place in *.java) start=$(basename "$place" .java) ;; esac

# The first errors are the ones that matter.
built() {
    "$@" >"$TMPDIR/log" 2>&1 && return
    { echo "it does not build:" && { grep -m 4 error "$TMPDIR/log" || head -n 4 "$TMPDIR/log"; }; } >&2
    exit 1
}
# -O0 is quick, but some code links only when it is optimised.
quickly() { "$@" -O0 >/dev/null 2>&1 || built "$@" -O2; }

case $job in
i64)
    # Headers that are missing here matter no more than the system's.
    sed '/^ *# *include/d' program/*main."$language"* | cc -E $define -x c - | grep -q %I64
    exit
    ;;
prepare)
    quickly program/build
    exit
    ;;
validate)
    quickly program/build
    program/run <input
    exit
    ;;
check)
    quickly program/build
    cp answer output
    program/run input answer feedback/ <output
    status=$?
    cat feedback/judgemessage.txt >&2 2>/dev/null
    exit $status
    ;;
esac

cd program || exit 1
case $language in
c) set -- "${CC:-cc}" -std=gnu17 -Werror=implicit-function-declaration $define ./*.c -lm ;;
cpp) set -- "${CXX:-c++}" -std=gnu++20 $define ./*.cpp ;;
rs) set -- "${RUSTC:-rustc}" --edition 2021 main.rs ;;
esac
case $language-$job in
c-answer | cpp-answer | c-judge | cpp-judge) quickly "$@" -w -pthread -o main && set -- ./main ;;
c-* | cpp-*) built "$@" -fsyntax-only && exit ;;
rs-answer | rs-judge) built "$@" -Coverflow-checks=no -Cdebug-assertions=no && set -- ./main ;;
rs-*) built "$@" --emit metadata && exit ;;
java-*) built "${JAVAC:-javac}" -encoding UTF-8 -d . ./*.java && set -- "${JAVA:-java}" -Xss512m "$start" ;;
go-*) built "${GO:-go}" build -o main ./*.go && set -- ./main ;;
kt-*) built "${KOTLINC:-kotlinc}" -nowarn -include-runtime -d main.jar ./*.kt && set -- "${JAVA:-java}" -Xss512m -jar main.jar ;;
js-*) set -- "${NODE:-node}" --stack-size=65000 "$(ls main.js main.mjs 2>/dev/null)" ;;
py2-*) set -- "${PYTHON2:-python2}" -s "$(ls __main__.py 2>/dev/null || ls main.py*)" ;;
py-*) set -- "${PYTHON:-python3}" -s "$(ls __main__.py 2>/dev/null || echo main.py)" ;;
esac
if [ "$job" = judge ]; then
    # Not even root can write in a folder that has been removed.
    here=$PWD
    # A version manager's shim does not start there, so the interpreter behind it is called.
    case $language in py | py2) set -- "$("$1" -c 'import sys; print(sys.executable)')" "$2" "$3" ;; esac
    case $1 in ./main) set -- "$here/main" ;; *) set -- "$1" "$2" "$here/$3" ;; esac
    mkdir gone && cd gone && rmdir ../gone && exec "$@" "$here/../input" "$here/../answer" "$here/../answer"
fi
[ "$job" = build ] || exec "$@" <../input
