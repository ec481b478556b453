# Sourced by .ci/run and scripts/check-all, in the checkout's root.

# Starts a step, and says how long the last one took.
step() {
    [[ ! -v current ]] || printf -- '-- %s took %d s\n' "$current" $((SECONDS - since))
    current=$* since=$SECONDS
    printf '\n== %s\n' "$*"
}

# Takes COMMAND:PACKAGE pairs, and installs the Debian package of each command that is missing.
install() {
    local pair missing=() root=
    for pair; do
        command -v "${pair%%:*}" >/dev/null || missing+=("${pair#*:}")
    done
    /usr/bin/python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || root=sudo
    $root apt-get update -q
    $root apt-get install -qy --no-install-recommends "${missing[@]}"
}

install_the_usual() {
    install g++:g++ /usr/bin/python3:python3 javac:default-jdk-headless node:nodejs ps:procps
    command -v cargo-fuzz >/dev/null || cargo install cargo-fuzz --locked --debug
    state=$(mktemp -d)
    python=$(mktemp -d)
    trap 'rm -rf "$state" "$python"' EXIT
    # The tests start Python thousands of times, and a version manager's shim takes ten times as long.
    ln -s /usr/bin/python3 "$python"
    PATH=$python:$PATH
}

# The fuzzer must catch the canary $1 with the verdict $2, and shrink its input to five characters.
catches() {
    local status=0 log
    log=$(target/debug/hardcase fuzz "$1" --fuzz-dir fuzz/canary --time 6s --jobs 1 --state "$state") || status=$?
    if ! { ((status == 1)) && grep "^$2: " <<<"$log" && grep -Ex '  \| [0-9+*]{5}' <<<"$log"; }; then
        echo "$log"
        exit 1
    fi
}
