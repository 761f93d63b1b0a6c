#!/usr/bin/env bash
# Runs the smoke study locally and on a one-node Slurm, and compares the tables byte for byte.
# Then gives a job too little memory, and checks that it is killed and retried with more.
#
#   benchmarks/slurm.sh [FOLDER]
#
# Needs root, Debian's slurm-wlm, munge and iproute2, and moodtrace's extra `slurm`.
# The cluster lives in a network namespace of its own, which has only the loopback device.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
folder=$(realpath "${1:-$(mktemp -d)}")
cluster=$(mktemp -d)
namespace=moodtrace-$$
host=$(hostname -s)

inside() { ip netns exec "$namespace" "$@"; }

stop_cluster() {
  inside scancel --partition main || true
  for daemon in slurmd slurmctld munged; do
    if [[ -s $cluster/$daemon.pid ]]; then
      kill "$(<"$cluster/$daemon.pid")" || true
      sleep 2
    fi
  done
  ip netns delete "$namespace"
  rm -rf "$cluster"
}

start_cluster() {
  mkdir -p "$cluster"/{state,spool,munge,bin}
  chmod 755 "$cluster"
  cat >"$cluster/slurm.conf" <<EOF
ClusterName=moodtrace
SlurmctldHost=$host(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$cluster/munge/socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$cluster/state
SlurmdSpoolDir=$cluster/spool
SlurmctldPidFile=$cluster/slurmctld.pid
SlurmdPidFile=$cluster/slurmd.pid
SlurmctldLogFile=$folder/slurmctld.log
SlurmdLogFile=$folder/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
JobAcctGatherType=jobacct_gather/linux
JobAcctGatherFrequency=1
JobAcctGatherParams=OverMemoryKill
MinJobAge=86400
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=$host NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=main Nodes=ALL Default=YES MaxTime=INFINITE State=UP
EOF
  echo CgroupPlugin=cgroup/v1 >"$cluster/cgroup.conf"
  # The plugin drops SLURM_CONF before it calls srun.
  printf '#!/bin/sh\nSLURM_CONF=%s exec %s "$@"\n' "$cluster/slurm.conf" "$(command -v srun)" \
    >"$cluster/bin/srun"
  chmod +x "$cluster/bin/srun"
  export SLURM_CONF=$cluster/slurm.conf PATH=$cluster/bin:$PATH SBATCH_PARTITION=main
  unset SBATCH_ACCOUNT

  ip netns add "$namespace"
  trap stop_cluster EXIT
  ip -n "$namespace" link set lo up
  ip -n "$namespace" address add 127.0.0.2/8 dev lo
  mungekey --create --keyfile "$cluster/munge/key"
  inside munged --key-file="$cluster/munge/key" --socket="$cluster/munge/socket" \
    --pid-file="$cluster/munged.pid" --log-file="$cluster/munged.log" \
    --seed-file="$cluster/munge/seed"
  inside slurmctld
  inside slurmd
  inside timeout 120 srun true
}

smoke=(python -m snakemake --snakefile "$root/Snakefile" --configfile "$root/config/examples/smoke.yaml")

on_slurm() {
  # This cluster keeps no accounts, so sacct would never tell that a job has ended.
  inside timeout --kill-after 10 3600 "${smoke[@]}" --workflow-profile slurm \
    --slurm-status-command squeue --slurm-init-seconds-before-status-checks 2 \
    --seconds-between-status-checks 2 "$@"
}

tables() { (cd "$folder/$1" && find results -name '*.csv' -print0 | sort -z | xargs -0 sha256sum); }

mkdir -p "$folder"/{local,slurm,retry}
start_cluster

cd "$folder/retry"
MOODTRACE_MEM_MB=100 on_slurm work/smoke/cohorts/hourly/people.json >run.log 2>&1
echo "With too little memory at first:"
inside squeue --states all --sort i --format '%.4i %.14T %.10m %.10l %k' | tee jobs.txt
grep -m1 -i 'exceeded.*memory limit' "$folder/slurmd.log"

cd "$folder/slurm"
on_slurm >run.log 2>&1
inside squeue --states all --noheader --format '%T' --name "$(sed -n 's/^SLURM run ID: //p' run.log)" |
  sort | uniq -c

cd "$folder/local"
"${smoke[@]}" --cores 2 >run.log 2>&1
diff <(tables local) <(tables slurm)
echo "All $(tables local | wc -l) tables are the same, byte for byte. The runs are in $folder."
