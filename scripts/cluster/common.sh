# shellcheck shell=bash
# What the scripts here share: a private nats-server, and tidying up after it.

sprig=${SPRIG:-$(command -v sprig || echo "$(dirname "${BASH_SOURCE[0]}")/../../target/release/sprig")}
PATH=$PATH:/usr/sbin
scratch=$(mktemp -d)

fail() {
    printf 'error: %s\n' "$1" >&2
    exit 2
}

tidy() {
    local children
    children=$(jobs -p)
    # shellcheck disable=SC2086 # One word for each process.
    [[ -z $children ]] || kill $children 2>/dev/null || true
    wait
    rm -rf "$scratch"
}
trap tidy EXIT

command -v "$sprig" >/dev/null || fail "no sprig at $sprig: run cargo build --release, or set SPRIG"
command -v nats-server >/dev/null || fail "nats-server is not installed"

# start_server ADDRESS [PREFIX...]: starts a server on a free port, with a new token. Sets $port
# and exports NATS_TOKEN. It has a process group of its own, so that it outlasts a Ctrl-C.
start_server() {
    local address=$1 server
    shift
    NATS_TOKEN=t$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')
    export NATS_TOKEN
    # shellcheck disable=SC2016 # The server reads the variable itself.
    echo 'authorization { token: $NATS_TOKEN }' >"$scratch/nats.conf"
    : >"$scratch/nats.log"
    set -m
    "$@" nats-server --config "$scratch/nats.conf" --addr "$address" --port -1 \
        --jetstream --store_dir "$scratch/store" >>"$scratch/nats.log" 2>&1 &
    server=$!
    set +m
    until grep -q 'Server is ready' "$scratch/nats.log"; do
        kill -0 "$server" 2>/dev/null || fail "nats-server did not start: $(tail -n 3 "$scratch/nats.log")"
        sleep 0.05
    done
    # shellcheck disable=SC2034 # The callers use it.
    port=$(sed -n 's/.*Listening for client connections on .*:\([0-9]*\)$/\1/p' "$scratch/nats.log")
}

# coordinate ARGUMENT...: runs `sprig run`, which a signal makes save and stop, and gives its status.
coordinate() {
    local coordinator status
    "$sprig" run "$@" &
    coordinator=$!
    trap 'kill -TERM "$coordinator" 2>/dev/null || true' INT TERM HUP
    while :; do
        wait "$coordinator" && status=0 || status=$?
        kill -0 "$coordinator" 2>/dev/null || break
    done
    # A signal that ends the wait as the coordinator exits hides its status.
    ((status <= 128)) || { wait "$coordinator" && status=0 || status=$?; }
    return "$status"
}
