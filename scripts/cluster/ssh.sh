#!/usr/bin/env bash
# A coordinator here, and a worker on each of a few machines that ssh reaches without a password.
#
#   scripts/cluster/ssh.sh HOST[,HOST...] JOB.toml [FLAGS OF sprig run]
#
# The server listens on loopback only, and each worker reaches it through its own ssh connection.
# REMOTE_SPRIG (sprig) is the program there. WORKER_THREADS and WORKER_MEMORY are for each worker.
# SSH_CONFIG names a configuration file for ssh. A lost host is tried again after WORKER_PAUSE (30)
# seconds.
set -euo pipefail
# shellcheck source=scripts/cluster/common.sh
source "$(dirname "$0")/common.sh"

[[ $# -ge 2 && -n $1 ]] || fail "usage: $0 HOST[,HOST...] JOB.toml [FLAGS OF sprig run]"
IFS=', ' read -ra hosts <<<"$1"
shift

# Quotes each argument for the shell on the other side.
quoted() {
    local word
    for word; do printf "'%s' " "${word//\'/\'\\\'\'}"; done
}

# Runs a worker on a host. The token goes through standard input, so that no process list has it.
# shellcheck disable=SC2317 # keep_workers calls it.
work_on() {
    local host=$1 tunnel=$((20000 + RANDOM % 10000))
    local worker=("${REMOTE_SPRIG:-sprig}" worker --nats "nats://127.0.0.1:$tunnel" --wait 30s)
    worker+=(${WORKER_THREADS:+--threads "$WORKER_THREADS"} ${WORKER_MEMORY:+--memory "$WORKER_MEMORY"})
    exec ssh ${SSH_CONFIG:+-F "$SSH_CONFIG"} -T -o BatchMode=yes -o ExitOnForwardFailure=yes \
        -o ServerAliveInterval=15 -R "127.0.0.1:$tunnel:127.0.0.1:$port" -- "$host" \
        "read -r NATS_TOKEN && export NATS_TOKEN && exec $(quoted "${worker[@]}")" <<<"$NATS_TOKEN"
}

# Ten tries then outlast a reboot.
WORKER_PAUSE=${WORKER_PAUSE:-30}
start_server 127.0.0.1
staff keep_workers work_on "${hosts[@]}"
coordinate "$@" --nats "nats://127.0.0.1:$port"
