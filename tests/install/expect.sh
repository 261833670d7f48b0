# shellcheck shell=bash
# Sourced by the tests that are shell scripts.
trap 'echo "Failed at line $LINENO: $BASH_COMMAND" >&2' ERR

# Fails unless the text $1 holds $2.
expect() {
    [[ $1 == *"$2"* ]] || {
        printf 'No "%s" in:\n%s\n' "$2" "$1" >&2
        return 1
    }
}

# Prints page $2 of the `gclog watch --listen 127.0.0.1:0` that has its standard error in file $1.
fetch_from_watch() {
    local address tries
    for ((tries = 0; tries < 600; tries++)); do
        address=$(grep -soE -m 1 'http://127\.0\.0\.1:[0-9]+' "$1") &&
            curl --silent --fail --noproxy '*' "$address/$2" && return
        sleep 0.05
    done
    cat "$1" >&2
    return 1
}
