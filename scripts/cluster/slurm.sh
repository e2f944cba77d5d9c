#!/usr/bin/env bash
# A run under Slurm: a server and the coordinator on the first node, and a worker on every node.
# Two minutes before the time limit it saves, stops and requeues itself.
#
#   sbatch --nodes 8 --time 24:00:00 scripts/cluster/slurm.sh JOB.toml [FLAGS OF sprig run]
#
# Submit it from the project's root, or set SPRIG_SCRIPTS to this folder. The run folder and the
# program must be on a disk that the nodes share, and TMPDIR on one that they do not.
# NATS_ADDRESS (the node's name) is where the server listens. A worker that dies is started again
# after WORKER_PAUSE (5) seconds. When no worker is left, the run saves and fails, with no requeue.
#
#SBATCH --job-name=sprig
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --no-kill
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@120
set -euo pipefail
# Slurm runs a copy of this file, so its own path leads nowhere.
# shellcheck source=scripts/cluster/common.sh
source "${SPRIG_SCRIPTS:-scripts/cluster}/common.sh"

[[ $# -ge 1 && -n ${SLURM_JOB_ID:-} ]] || fail "usage: sbatch slurm.sh JOB.toml [FLAGS OF sprig run]"
address=${NATS_ADDRESS:-$(hostname)}
mebibytes=${SLURM_MEM_PER_NODE:-0}
((mebibytes > 0)) || mebibytes=$(($(getconf _PHYS_PAGES) * $(getconf PAGE_SIZE) >> 20))

# shellcheck disable=SC2016,SC2317 # staff calls it, and each node expands its own name.
on_every_node() {
    exec srun --no-kill --kill-on-bad-exit=0 --wait=0 --cpus-per-task="${SLURM_CPUS_ON_NODE:-1}" \
        bash -c "$(declare -f keep_worker)"'; keep_worker "$HOSTNAME" "$@"' worker "$@"
}

warned=
trap 'warned=yes; kill -TERM $$' USR1

start_server "$address"
staff on_every_node "$sprig" worker --wait 24h --nats "nats://$address:$port" \
    --memory "${WORKER_MEMORY:-$((mebibytes / 2))M}"
[[ " $* " == *' --memory'* ]] || set -- "$@" --memory "$((mebibytes / 3))M"
coordinate "$@" --nats "nats://$address:$port" && status=0 || status=$?

# Slurm requeues a job that it pre-empts, and a cancelled one should stay cancelled.
if [[ $status == 3 && -n $warned ]]; then
    scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
