#!/usr/bin/env bash
# A coordinator here, and a worker on each of a few machines that ssh reaches without a password.
#
#   scripts/cluster/ssh.sh HOST[,HOST...] JOB.toml [FLAGS OF sprig run]
#
# The server listens on loopback only, and each worker reaches it through its own ssh connection.
# REMOTE_SPRIG (sprig) is the program there. WORKER_THREADS and WORKER_MEMORY are for each worker.
# SSH_CONFIG names a configuration file for ssh.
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

# Keeps a worker on a host. The token goes through standard input, so that no process list has it.
keep_worker() {
    local host=$1 tunnel status
    trap 'kill $(jobs -p) 2>/dev/null; exit' TERM
    while :; do
        tunnel=$((20000 + RANDOM % 10000))
        local worker=("${REMOTE_SPRIG:-sprig}" worker --nats "nats://127.0.0.1:$tunnel" --wait 30s)
        worker+=(${WORKER_THREADS:+--threads "$WORKER_THREADS"} ${WORKER_MEMORY:+--memory "$WORKER_MEMORY"})
        ssh ${SSH_CONFIG:+-F "$SSH_CONFIG"} -T -o BatchMode=yes -o ExitOnForwardFailure=yes \
            -o ServerAliveInterval=15 -R "127.0.0.1:$tunnel:127.0.0.1:$port" -- "$host" \
            "read -r NATS_TOKEN && export NATS_TOKEN && exec $(quoted "${worker[@]}")" \
            <<<"$NATS_TOKEN" >&2 &
        wait $! && status=0 || status=$?
        # The job has ended, the worker was refused or stopped, or the host has no sprig.
        case $status in 0 | 2 | 3 | 126 | 127) return ;; esac
        printf '%s: lost, with status %s. Trying again in 10 s\n' "$host" "$status" >&2
        sleep 10 &
        wait $!
    done
}

start_server 127.0.0.1
for host in "${hosts[@]}"; do keep_worker "$host" & done
coordinate "$@" --nats "nats://127.0.0.1:$port"
