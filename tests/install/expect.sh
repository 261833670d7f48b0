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
