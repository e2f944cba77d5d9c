# shellcheck shell=bash
# What the scripts here share: a private nats-server, keeping workers alive, and tidying up.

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

# keep_worker NAME COMMAND...: starts a worker again when it dies, until it has died young ten times
# in a row. Slurm sends this function to its nodes as text, so it calls no other.
keep_worker() {
    local name=$1 deaths=0 status
    shift
    trap 'kill $(jobs -p) 2>/dev/null; wait; exit 3' TERM
    while :; do
        SECONDS=0
        "$@" &
        wait $! && status=0 || status=$?
        # The job has ended, the worker was refused or stopped, or its host has no sprig.
        case $status in 0 | 2 | 3 | 126 | 127) return "$status" ;; esac
        deaths=$((SECONDS < 600 ? deaths + 1 : 1))
        printf '%s: the worker was lost with status %s (%s of 10)\n' "$name" "$status" "$deaths" >&2
        ((deaths < 10)) || return 1
        sleep "${WORKER_PAUSE:-5}" &
        wait $!
    done
}

# keep_workers COMMAND NAME...: keeps a worker for each name, which `COMMAND NAME` starts.
keep_workers() {
    local name
    trap 'kill $(jobs -p) 2>/dev/null; wait; exit' TERM
    for name in "${@:2}"; do keep_worker "$name" "$1" "$name" & done
    wait
}

# staff COMMAND...: runs the command that keeps all workers, in the background. A worker prints its
# totals only if it leaves in good order. If none does, the run is stopped.
staff() {
    trap 'exit 1' TERM
    {
        trap 'kill $(jobs -p) 2>/dev/null; wait; exit' TERM
        "$@" >>"$scratch/totals" &
        wait $! || true
        cat "$scratch/totals" >&2
        if [[ ! -s $scratch/totals ]]; then
            echo "error: no worker is left, so the run saves and stops" | tee "$scratch/deserted" >&2
            kill -TERM $$
        fi
    } &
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
    [[ $status == 0 || ! -e $scratch/deserted ]] || return 1
    return "$status"
}
