#!/usr/bin/env python3
"""Measures runs on a loopback cluster, through local.sh. SPRIG names the program.

    bench.py speedup    the wall time of one worker against two; needs two idle cores
    bench.py scale      expansions with 2, 8 and 64 workers, the cost of each nimber and unit, and
                        a projection to 1,024 cores; it counts work, so the machine may be busy

Both take --job FILE, or --spots LIST, in place of their own job. Every worker has one thread.
docs/cluster.md has the figures.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from thread_times import ThreadTimes

HERE = Path(__file__).resolve().parent
SPRIG = os.environ.get("SPRIG", str(HERE.parent.parent / "target/release/sprig"))
SPOTS = {
    "speedup": "1..38,40,41,43,44,46,47",
    "scale": "1..44,46,47,49,50,52,55,56,58,61,62,67,68",
}
PROCESSES, THREADS = 64, 16
CORES = PROCESSES * THREADS
COLUMNS = ["Workers", "Seconds", "Idle", "CPU seconds", "Expansions", "Against the first row"]
COLUMNS += ["Each seed", "Nimbers", "Units"]


@dataclass
class Tally:
    """Totals over the runs with one number of workers. With none, there is no cluster."""

    workers: int
    seconds: float = 0
    searching: float = 0
    cpu: float = 0
    expansions_by_seed: list[int] = field(default_factory=list)
    nimbers: int = 0
    units: int = 0
    nanoseconds_by_role: Counter[str] = field(default_factory=Counter)

    @property
    def expansions(self) -> int:
        return sum(self.expansions_by_seed)

    def cpu_of(self, role: str) -> float:
        return self.nanoseconds_by_role[role] / 1e9

    def cells(self, first: "Tally") -> list[str]:
        idle = 1 - self.searching / (self.seconds * max(self.workers, 1))
        cells = [str(self.workers or "No cluster"), f"{self.seconds:.1f}", f"{idle:.0%}"]
        cells += [f"{self.cpu:.1f}", f"{self.expansions:,}"]
        cells.append(f"{self.expansions / first.expansions:.2f}")
        cells.append(", ".join(f"{count / 1e6:.2f}M" for count in self.expansions_by_seed))
        return [*cells, f"{self.nimbers:,}", f"{self.units:,}"]


def objects(command: list[str]) -> list[dict[str, Any]]:
    environment = {**os.environ, "SPRIG": SPRIG}
    done = subprocess.run(
        [*command, "--json"], env=environment, capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr}")
    return [json.loads(line) for line in done.stdout.splitlines()]


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(job: Path, tally: Tally, seed: int) -> list[Any]:
    """Adds a run from an empty table to the tally, and gives its outcomes."""
    with tempfile.TemporaryDirectory() as folder:
        local = [str(HERE / "local.sh"), str(tally.workers)]
        launcher = local if tally.workers else [SPRIG, "run"]
        flags = ["--no-prove", "--out", folder, "--threads", "1", "--seed", str(seed)]
        start, cpu = time.monotonic(), cpu_of_children()
        with ThreadTimes() as times:
            rows = objects([*launcher, str(job), *flags])
        tally.seconds += time.monotonic() - start
        tally.cpu += cpu_of_children() - cpu
        status = objects([SPRIG, "status", folder])[0]
    tally.searching += sum(row["seconds"] for row in rows)
    tally.expansions_by_seed.append(sum(row["expansions"] for row in rows))
    tally.nimbers += status["nimbers"]
    tally.nanoseconds_by_role += times.by_role()
    if cluster := status["cluster"]:
        if sum(worker["units"] > 0 for worker in status["workers"]) < tally.workers:
            raise SystemExit(f"the job is too small to give work to {tally.workers} workers")
        tally.units += cluster["units"]
    return [row.get("outcome", row.get("solvable")) for row in rows]


def run_all(job: Path, tallies: list[Tally], seed: int) -> None:
    outcomes = []
    for tally in tallies:
        outcomes.append(run(job, tally, seed))
        roles = (f"{role} {tally.cpu_of(role):.1f} s" for role in tally.nanoseconds_by_role)
        print("so far:", *tally.cells(tallies[0]), *roles, sep="  ", file=sys.stderr)
    if any(other != outcomes[0] for other in outcomes):
        raise SystemExit(f"the runs with seed {seed} disagree")


def show(tallies: list[Tally], runs: int) -> None:
    print(f"Runs in each row: {runs}\n")
    for cells in [COLUMNS, ["---"] * len(COLUMNS), *(it.cells(tallies[0]) for it in tallies)]:
        print("| " + " | ".join(cells) + " |")
    print()


def speedup(job: Path, seed: int, least: float) -> None:
    """Repeats the job with further seeds until one worker has spent `least` seconds on it."""
    one, two, runs = Tally(1), Tally(2), 0
    while one.seconds < least or not runs:
        run_all(job, [one, two], seed + runs)
        runs += 1
    show([one, two], runs)
    print(f"Two workers are {one.seconds / two.seconds:.2f} times as fast as one.")


def coordinator_costs(few: Tally, most: Tally) -> tuple[float, float]:
    """Its seconds for a nimber and for a unit, from two rows that have them in other proportions."""
    ours, theirs = few.cpu_of("coordinator"), most.cpu_of("coordinator")
    determinant = few.nimbers * most.units - most.nimbers * few.units
    per_nimber = (ours * most.units - theirs * few.units) / determinant
    return per_nimber, (theirs * few.nimbers - ours * most.nimbers) / determinant


def project(alone: Tally, few: Tally, most: Tally) -> None:
    merging, lending = coordinator_costs(few, most)
    sending = most.cpu_of("connection") / most.units
    learning = few.cpu_of("log") / (few.nimbers * (few.workers - 1))
    hearing = few.cpu_of("peers") / (few.expansions * (few.workers - 1))
    print(f"The coordinator: {merging * 1e6:.1f} µs a nimber, and {lending * 1e6:.0f} µs a unit.")
    print(f"Its connection: {sending * 1e6:.0f} µs a unit, with its share of the nimbers.")
    print(
        f"A worker: {learning * 1e6:.1f} µs for another's nimber, {hearing * 1e6:.2f} µs for the "
        f"wins of another's expansion, and {few.cpu_of('network') / few.units * 1e6:.0f} µs a unit."
    )
    nimbers = CORES * alone.expansions / alone.cpu * most.nimbers / most.expansions
    # Units grow with the threads, so their rate stays what those workers would make on cores of their own.
    units = most.workers * most.units / most.cpu_of("search")
    excess = most.expansions / alone.expansions
    # One thread lends, and one serves the connection.
    overload = max(units * lending, units * sending, 1)
    speed = CORES / (1 + nimbers * learning / THREADS) / overload / excess
    print(f"\nOn {PROCESSES} workers of {THREADS} threads, where SPOTS has 333 times one core:")
    print(f"- {nimbers:,.0f} nimbers and {units:,.0f} units a second.")
    print(f"- The coordinator needs {nimbers * merging:.1f} and {units * lending:.1f} cores for them.")
    print(f"- Its connection needs {units * sending:.1f} cores.")
    print(f"- Each worker needs {nimbers * learning:.1f} cores to read the log.")
    print(f"- {speed:.0f} times one core, if the work stays {excess:.2f} times that of one thread.")


def scale(job: Path, counts: list[int], seed: int, runs: int) -> None:
    alone, tallies = Tally(0), [Tally(workers) for workers in sorted(set(counts))]
    for index in range(runs):
        run_all(job, [alone, *tallies], seed + index)
    show([alone, *tallies], runs)
    several = [tally for tally in tallies if tally.workers > 1]
    if len(several) > 1:
        project(alone, several[0], several[-1])


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be 1 or more")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("what", choices=SPOTS)
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--job", type=Path)
    source.add_argument("--spots", help="a list of Sprouts games, such as 1..20,26")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=60, help="for speedup")
    parser.add_argument("--workers", type=positive, nargs="+", default=[2, 8, 64], help="for scale")
    parser.add_argument("--runs", type=positive, default=1, help="for scale")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        job = arguments.job or Path(folder, "bench.toml")
        if not arguments.job:
            spots = json.dumps(arguments.spots or SPOTS[arguments.what])
            job.write_text(f'game = "sprouts"\nspots = {spots}\n')
        if arguments.what == "scale":
            scale(job, arguments.workers, arguments.seed, arguments.runs)
        else:
            speedup(job, arguments.seed, arguments.seconds)


if __name__ == "__main__":
    main()
