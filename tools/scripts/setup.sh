# shellcheck shell=bash
# Sourced by the scripts that must work on a fresh Debian or Ubuntu machine.

# What libarchive needs in a static link.
# shellcheck disable=SC2034 # The scripts that source this one use it.
static_packages=(libacl1-dev libbz2-dev liblz4-dev liblzma-dev libxml2-dev libzstd-dev nettle-dev)

apt_get() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    "${apt[@]}" "$@" >&2
}

# Installs the packages that every build needs, and those given, where they are missing.
need_packages() {
    local wanted=(gcc libc6-dev cmake ninja-build pkg-config libpcre2-dev libsqlite3-dev
        libjansson-dev libexpat1-dev libarchive-dev libcsv-dev libutf8proc-dev libevent-dev
        zlib1g-dev "$@")
    if ! command -v apt-get >/dev/null; then
        echo "This needs your system's equivalents of: ${wanted[*]}" >&2
        return
    fi

    local package missing=()
    for package in "${wanted[@]}"; do
        if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
            missing+=("$package")
        fi
    done
    ((${#missing[@]} > 0)) || return 0

    echo "Installing the missing packages with apt-get, as root: ${missing[*]}" >&2
    apt_get update
    apt_get install -y --no-install-recommends "${missing[@]}"
}

# Installs what package-lock.json pins, in the current folder, and Node.js if there is none.
need_node_packages() {
    # Debian's npm would replace a Node.js that came from elsewhere.
    command -v npm >/dev/null || need_packages nodejs npm
    [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund >&2
}

# Configures the build in folder $1 with the options that follow. It is quiet unless it fails.
configure() {
    local folder=$1
    shift
    # A folder that cmake has set up already keeps its generator.
    CMAKE_GENERATOR=Ninja cmake -S "$(dirname "${BASH_SOURCE[0]}")/../.." -B "$folder" "$@" >/dev/null
}

# Puts promtool in folder $1. Debian's package is only unpacked, as installing it starts a server.
need_promtool() {
    [[ ! -x $1/promtool ]] || return 0
    local scratch status=0
    scratch=$(mktemp -d)
    (
        cd "$scratch" && apt_get update && apt-get -qq download prometheus &&
            dpkg-deb --fsys-tarfile prometheus_*.deb | tar -x ./usr/bin/promtool
    ) >&2 && install -D -t "$1" "$scratch/usr/bin/promtool" || status=$?
    rm -rf "$scratch"
    return "$status"
}
