#!/usr/bin/env python3
"""Measures runs on a loopback cluster, through local.sh. SPRIG names the program.

    bench.py speedup    the wall time of one worker against two; needs two idle cores
    bench.py scale      expansions, and the coordinator's costs, with 1, 8 and 64 workers

Both take --job FILE in place of their own job. docs/cluster.md has the figures.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
SPRIG = os.environ.get("SPRIG", str(HERE.parent.parent / "target/release/sprig"))
JOBS = {
    "speedup": 'game = "sprouts"\nspots = "1..26"\n',
    "scale": 'game = "sprouts"\nspots = 26\n',
}


@dataclass
class Run:
    seconds: float
    rows: list[dict[str, Any]]
    status: dict[str, Any]

    def total(self, key: str) -> float:
        return float(sum(row[key] for row in self.rows))

    def outcomes(self) -> list[Any]:
        return [row.get("outcome", row.get("solvable")) for row in self.rows]


def objects(command: list[str]) -> list[dict[str, Any]]:
    environment = {**os.environ, "SPRIG": SPRIG}
    done = subprocess.run(
        [*command, "--json"], env=environment, capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr}")
    return [json.loads(line) for line in done.stdout.splitlines()]


def run(job: Path, workers: int, seed: int) -> Run:
    """From an empty table. With no workers, on one thread and without a server."""
    with tempfile.TemporaryDirectory() as folder:
        launcher = [str(HERE / "local.sh"), str(workers)] if workers else [SPRIG, "run"]
        flags = ["--out", folder, "--threads", "1", "--seed", str(seed)]
        start = time.monotonic()
        rows = objects([*launcher, str(job), *flags])
        return Run(time.monotonic() - start, rows, objects([SPRIG, "status", folder])[0])


def measure(job: Path, counts: list[int], seed: int) -> list[Run]:
    print("| Workers | Seconds | Expansions | Units | Coordinator CPU per unit | Bytes per unit |")
    print("|---|---|---|---|---|---|")
    runs = []
    for workers in counts:
        runs.append(result := run(job, workers, seed))
        cells = [str(workers or "No cluster"), f"{result.seconds:.1f}"]
        cells.append(f"{result.total('expansions'):,.0f}")
        if traffic := result.status["cluster"]:
            units, sent = traffic["units"], traffic["bytes_in"] + traffic["bytes_out"]
            milliseconds = 1e3 * traffic["cpu_seconds"] / units
            cells += [f"{units:,}", f"{milliseconds:.2f} ms", f"{sent // units:,}"]
        print("| " + " | ".join(cells + [""] * (6 - len(cells))) + " |", flush=True)
        if result.outcomes() != runs[0].outcomes():
            raise SystemExit("the runs disagree")
    return runs


def speedup(job: Path, seed: int, least: float) -> None:
    """Repeats the job with further seeds until one worker has spent `least` seconds on it."""
    one = two = 0.0
    while one < least:
        first, second = measure(job, [1, 2], seed)
        one, two, seed = one + first.seconds, two + second.seconds, seed + 1
        print()
    print(f"One worker: {one:.0f} s. Two workers: {two:.0f} s, or {one / two:.2f} times as fast.")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("what", choices=JOBS)
    parser.add_argument("--job", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=60, help="for speedup")
    parser.add_argument("--workers", type=int, nargs="+", default=[0, 1, 8, 64], help="for scale")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        job = arguments.job or Path(folder, "bench.toml")
        if not arguments.job:
            job.write_text(JOBS[arguments.what])
        if arguments.what == "scale":
            measure(job, arguments.workers, arguments.seed)
        else:
            speedup(job, arguments.seed, arguments.seconds)


if __name__ == "__main__":
    main()
