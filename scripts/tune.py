#!/usr/bin/env python3
"""Makes the Sprouts guide: src/games/sprouts/guide/weights.bin and blend.json.

    cargo build --release --features tuning
    scripts/tune.py target/release/sprig WORK_FOLDER

Each `learn` step searches with the guide so far, and trains a new network on the lessons of the
latest steps. Each `blend` step tunes the exponents by an evolution strategy. Finished steps are
kept in the folder, so the script can be stopped and started again. Copy the last two files that it
names. `sprig bench` judges the result on positions that are drawn with other seeds.
"""

import argparse
import json
import math
import random
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Blend = dict[str, Any]

EXPONENTS = {"base": 0, "own": 0.3, "share": 0.4, "work": 0.3, "doubt": 1, "lone": 0}
EXPONENTS |= {"twin_odds": 1.5, "twin_cost": -0.5}
FIRST_BLEND: Blend = {
    "loss": EXPONENTS | {"corners": 0.05, "heap": 0.3},
    "win": EXPONENTS | {"corners": 0.05, "heap": 0},
    "floor": -6,
    "temper": {"switch": 1.7, "overlap": 1, "split": 1},
}
# How far the strategy first moves each number. The tempers move by that share of themselves.
STEPS = {"base": 0.7, "own": 0.2, "share": 0.2, "work": 0.2, "doubt": 0.2, "lone": 0.3}
STEPS |= {"twin_odds": 0.7, "twin_cost": 0.4}
STEPS |= {"corners": 0.04, "heap": 0.25, "floor": 1.0, "switch": 0.5, "overlap": 0.5, "split": 0.4}

# learn:SPOTS:EXPANSIONS searches games of up to that many spots. blend:SPOTS:GENERATIONS.
PLAN = "learn:14:150000 learn:18:200000 learn:20:300000 learn:26:600000 blend:24:10"
PLAN += " learn:30:1000000 learn:36:1500000"
REMEMBERED_STEPS = 12
# A new land costs about this share of an expansion, for its guess and its memory.
LAND_COST = 0.15


@dataclass
class Guide:
    sprig: Path
    weights: Path
    blend: Path

    def search(self, command: str, **options: object) -> list[dict[str, Any]]:
        words = [str(self.sprig), "tune", command, f"--weights={self.weights}", f"--blend={self.blend}"]
        for name, value in options.items():
            words.append(f"--{name}={','.join(map(str, value)) if isinstance(value, list) else value}")
        done = subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True)
        return [json.loads(line) for line in done.stdout.splitlines()]


def learn(guide: Guide, step: int, most_spots: int, expansions: int) -> None:
    """Searches start positions on one table and positions after a few moves on another."""
    folder = guide.blend.parent
    starts = list(range(1, most_spots + 1))
    for kind, spots, moves, budget in [
        ("start", starts * 8, 0, expansions // 40),
        ("middle", [p for p in starts[5:] for _ in range(3)] * 8, 4, expansions // 200),
    ]:
        lessons = folder / f"lessons-{step:02}-{kind}"
        if not lessons.exists():
            options = {"spots": spots, "moves": moves, "budget": budget, "total": expansions // 2}
            found = guide.search("collect", seed=1000 + step, to=lessons, **options)
            if not moves:
                print("unsolved:", *[row["position"] for row in found[-most_spots:] if not row["outcome"]])
    recent = [path for path in sorted(folder.glob("lessons-*")) if int(path.name[8:10]) <= step]
    to = folder / f"weights-{step:02}.bin"
    subprocess.run([guide.sprig, "tune", "train", *recent[-2 * REMEMBERED_STEPS :], "--to", to], check=True)


def score(guide: Guide, most_spots: int, seed: int) -> float:
    """The mean logarithm of the work for each of some positions, with a fine for giving up."""
    chance = random.Random(seed)
    spots = sorted(chance.randint(8, most_spots) for _ in range(24))
    total, lands = 0.0, 0
    for row in guide.search("try", spots=spots, moves=2, budget=100 * most_spots, seed=seed):
        work = row["expansions"] + LAND_COST * (row["lands"] - lands)
        lands = row["lands"]
        total += math.log(200 + (work if row["outcome"] else 3 * work))
    return total / len(spots)


def moved(blend: Blend, move: list[float]) -> Blend:
    """The blend with each number moved by that many of its steps."""
    steps = iter(move)
    new: Blend = {"floor": round(blend["floor"] + STEPS["floor"] * next(steps), 3)}
    for side in ["loss", "win"]:
        new[side] = {name: round(value + STEPS[name] * next(steps), 3) for name, value in blend[side].items()}
    temper = {name: math.exp(STEPS[name] * next(steps)) for name in blend["temper"]}
    new["temper"] = {
        "switch": round(1 + (blend["temper"]["switch"] - 1) * temper["switch"], 3),
        "overlap": round(min(1, blend["temper"]["overlap"] * temper["overlap"]), 3),
        "split": round(blend["temper"]["split"] * temper["split"], 3),
    }
    return new


def tune_blend(guide: Guide, step: int, most_spots: int, generations: int) -> None:
    """Tries opposite moves on the same positions, and goes the way of the better ones."""
    blend, chance = json.loads(guide.blend.read_text()), random.Random(step)
    trial = Guide(guide.sprig, guide.weights, guide.blend.with_name("trial.json"))
    size, pairs = 4 + len(blend["loss"]) + len(blend["win"]), 6
    for generation in range(generations):
        gradient, mean = [0.0] * size, 0.0
        for pair in range(pairs):
            move, scores = [chance.gauss(0, 1) for _ in range(size)], []
            for sign in [1, -1]:
                trial.blend.write_text(json.dumps(moved(blend, [sign * part for part in move])))
                scores.append(score(trial, most_spots, 100_000 * step + 100 * generation + pair))
            gain = math.tanh((scores[1] - scores[0]) / 0.15)
            gradient = [total + gain * part / pairs for total, part in zip(gradient, move, strict=True)]
            mean += sum(scores) / 2 / pairs
        rate = 1.5 - generation / generations
        blend = moved(blend, [rate * part for part in gradient])
        print(f"{mean:.3f} {json.dumps(blend)}", flush=True)
    guide.blend.with_name(f"blend-{step:02}.json").write_text(json.dumps(blend, indent=2) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sprig", type=Path, help="a build with the tuning feature")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--plan", default=PLAN, help="the steps to take")
    arguments = parser.parse_args()
    folder = arguments.folder
    folder.mkdir(parents=True, exist_ok=True)
    guide = Guide(arguments.sprig.resolve(), folder / "weights-00.bin", folder / "blend-00.json")
    guide.weights.write_bytes(b"")
    guide.blend.write_text(json.dumps(FIRST_BLEND))
    for step, words in enumerate(arguments.plan.split(), 1):
        kind, spots, amount = words.split(":")
        made = folder / (f"weights-{step:02}.bin" if kind == "learn" else f"blend-{step:02}.json")
        if not made.exists():
            print(f"step {step}: {words}", flush=True)
            (learn if kind == "learn" else tune_blend)(guide, step, int(spots), int(amount))
        if kind == "learn":
            guide.weights = made
        else:
            guide.blend = made
    print(guide.weights, guide.blend)


if __name__ == "__main__":
    main()
