#!/usr/bin/env python3
"""Runs one Sprouts job through many kills and a full disk, and checks what comes out.

    scripts/soak.py target/release/sprig --minutes 60 --kills 100

The job is too wide to end, so it is busy throughout. After each SIGKILL the script reads the run folder itself,
by docs/formats.md: every checkpoint so far must still be there, byte for byte, and no result may be gone or changed.
At the end the solved targets up to --prove spots get a proof, which `sprig check` must find to agree with the table.

The folder is on a tmpfs of its own, which shrinks for a while to what it holds. Where none can be mounted, a limit
on file size stands in for the full disk. The exit code is 0 only if every check held.
"""

import argparse
import json
import os
import random
import resource
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PRIVATE_MOUNTS = ["unshare", "--map-root-user", "--mount"]
HEAD = struct.Struct("<4sHHIIII")
SAMPLES, NIMBERS = 4, 5
LONGEST_FULL_SECONDS = 60


def require(holds: object, fault: str) -> None:
    if not holds:
        raise SystemExit(f"FAILED: {fault}")


def frames(data: bytes) -> Iterator[tuple[int, int, bytes, int]]:
    """The kind, record count, payload and end of each frame, up to the first that is not whole."""
    start = 0
    while start + HEAD.size <= len(data):
        _, _, kind, count, length, checksum, head_checksum = HEAD.unpack_from(data, start)
        end = start + HEAD.size + length
        payload = data[start + HEAD.size : end]
        if zlib.crc32(data[start : start + HEAD.size - 4]) != head_checksum or zlib.crc32(payload) != checksum:
            return
        yield kind, count, payload, end
        start = end


def facts_claimed(sample: bytes) -> tuple[int, int]:
    """The last two fields of a sample: how many facts were saved, and in how many bytes."""
    numbers, at = [], 16
    while at < len(sample):
        width = {251: 2, 252: 4, 253: 8}.get(sample[at], 0)
        numbers.append(int.from_bytes(sample[at + 1 : at + 1 + width], "little") if width else sample[at])
        at += 1 + width
    return numbers[-2], numbers[-1]


class Audit:
    """All that the folder has promised to keep."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.prefixes: dict[str, tuple[int, int]] = {}
        self.checkpoints = self.nimbers = 0

    def look(self) -> None:
        """Holds the folder to its promises, and notes the new ones. The run may be live."""
        # The journal is read first, so the facts are at least as new as its samples.
        files = {name: self.folder / f"{name}.sprig" for name in ("journal", "facts")}
        data = {name: path.read_bytes() if path.exists() else b"" for name, path in files.items()}
        for name, (length, checksum) in self.prefixes.items():
            require(zlib.crc32(data[name][:length]) == checksum, f"checkpointed bytes of {name}.sprig are lost")
        totals, nimbers = {}, 0
        for kind, count, _, end in frames(data["facts"]):
            nimbers += count if kind == NIMBERS else 0
            totals[end] = nimbers
        samples = [(payload, end) for kind, _, payload, end in frames(data["journal"]) if kind == SAMPLES]
        for sample, _ in samples:
            claimed, length = facts_claimed(sample)
            found = totals.get(length)
            require(found == claimed, f"a checkpoint has {claimed} nimbers in {length} bytes, and the file has {found}")
        if samples:
            self.checkpoints, (self.nimbers, length) = len(samples), facts_claimed(samples[-1][0])
            ends = {"journal": samples[-1][1], "facts": length}
            self.prefixes = {name: (end, zlib.crc32(data[name][:end])) for name, end in ends.items()}


@dataclass
class Disk:
    root: Path
    mounted: bool
    full: bool = False

    def set_full(self, full: bool) -> None:
        self.full = full
        if self.mounted:
            # A live run may take another page between the measurement and the remount.
            for _ in range(100):
                size = max(shutil.disk_usage(self.root).used, 1) if full else "50%"
                if succeeds("mount", "-o", f"remount,size={size}", self.root):
                    return
            require(False, "cannot resize the tmpfs")

    def limit(self, pid: int) -> None:
        if not self.mounted:
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (0 if self.full else -1, resource.RLIM_INFINITY))


def succeeds(*words: object) -> bool:
    command = [str(word) for word in words]
    return bool(shutil.which(command[0])) and subprocess.run(command, capture_output=True, check=False).returncode == 0


class Soak:
    def __init__(self, options: argparse.Namespace, disk: Disk, job: Path) -> None:
        self.options, self.disk, self.job = options, disk, job
        self.folder = disk.root / "run"
        self.audit = Audit(self.folder)
        self.outcomes: dict[str, str] = {}
        self.began = time.monotonic()
        self.starts = self.refused_writes = 0
        self.start()

    def say(self, text: str) -> None:
        print(f"{time.monotonic() - self.began:7.1f}s  {text}", flush=True)

    def ask(self, *words: object) -> list[dict[str, Any]]:
        command = [self.options.sprig, *map(str, words), "--json"]
        ran = subprocess.run(command, capture_output=True, text=True, check=False)
        require(ran.returncode == 0, f"{words[0]} exited with {ran.returncode}: {ran.stderr}")
        return [json.loads(line) for line in ran.stdout.splitlines()]

    def start(self) -> None:
        # `run` and `resume` take turns, once there is something to resume.
        resumes = self.starts % 2 and self.audit.checkpoints
        words = ["resume", str(self.folder)] if resumes else ["run", str(self.job), "--out", str(self.folder)]
        self.starts += 1
        self.log = b""
        self.process = subprocess.Popen([self.options.sprig, *words], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        assert self.process.stderr
        os.set_blocking(self.process.stderr.fileno(), False)
        self.disk.limit(self.process.pid)

    def listen(self) -> None:
        assert self.process.stderr
        self.log += self.process.stderr.read() or b""

    def wait_until(self, moment: float) -> None:
        while (left := self.began + moment - time.monotonic()) > 0:
            time.sleep(min(left, 0.2))
            self.listen()
            if self.process.poll() is not None:
                self.ended(None)
                self.start()

    def ended(self, expected: int | None) -> None:
        """Only a full disk excuses an exit code other than the one expected."""
        code = self.process.wait()
        self.listen()
        log = self.log.decode(errors="replace")
        refused = "No space left" in log or "File too large" in log
        self.refused_writes += refused
        require(
            code == expected or (code == 1 and refused and (self.disk.full or expected is None)),
            f"exit code {code}:\n{log}",
        )
        require("panicked" not in log and " is damaged:" not in log, f"the run said:\n{log}")
        self.look()

    def look(self) -> None:
        self.audit.look()
        if self.audit.checkpoints:
            now = {row["target"]: row["outcome"] for row in self.ask("report", self.folder)}
            changed = [target for target, outcome in self.outcomes.items() if now[target] != outcome]
            require(not changed, f"results are lost or changed: {changed}")
            self.outcomes = {target: outcome for target, outcome in now.items() if outcome != "unknown"}

    def kill(self, number: int) -> None:
        self.process.kill()
        self.ended(-signal.SIGKILL)
        audit = self.audit
        self.say(
            f"kill {number}: {audit.checkpoints} checkpoints, {audit.nimbers} nimbers, {len(self.outcomes)} solved"
        )
        self.start()

    def set_full(self, full: bool) -> None:
        self.look()
        self.disk.set_full(full)
        self.disk.limit(self.process.pid)
        self.say("the disk is full" if full else "the disk has room again")

    def endure(self) -> None:
        chance, length = random.Random(self.options.seed), 60 * self.options.minutes
        fills = chance.uniform(0.3, 0.6) * length
        empties = fills + min(length / 5, LONGEST_FULL_SECONDS)
        # One of the kills falls on the full disk.
        kills = [chance.uniform(0, length) if kill else (fills + empties) / 2 for kill in range(self.options.kills)]
        numbered = [(moment, number) for number, moment in enumerate(sorted(kills), 1)]
        for moment, number in sorted([*numbered, (fills, 0), (empties, 0)]):
            self.wait_until(moment)
            if number:
                self.kill(number)
            else:
                self.set_full(not self.disk.full)
        # The last process must get as far as a checkpoint of its own.
        self.look()
        before = self.audit.checkpoints
        self.wait_until(length)
        while self.audit.checkpoints == before:
            require(time.monotonic() - self.began < length + 600, "the last process makes no checkpoint")
            self.wait_until(time.monotonic() - self.began + 1)
            self.look()
        self.process.send_signal(signal.SIGINT)
        self.ended(3)
        require(self.refused_writes, "the run never met the full disk")

    def conclude(self) -> None:
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10
        status = self.ask("status", self.folder)[0]
        require(not status["damaged"] and status["nimbers"] == self.audit.nimbers, f"the status is {status}")
        subprocess.run([self.options.sprig, "report", self.folder], check=True)
        small = {name: won for name, won in self.outcomes.items() if int(name[2:]) <= self.options.prove}
        require(small, "nothing was solved that could be proved")
        proof, threads = self.folder / "proof.spr", ("--threads", self.options.threads)
        self.ask("prove", self.folder, *small, "--to", proof, *threads)
        verdict = self.ask("check", proof, *small, *threads)[0]
        claims = {claim["target"]: claim["outcome"] for claim in verdict["claims"]}
        require(verdict["valid"] and claims == small, f"the proof gives {claims}, and the table {small}")
        self.say(
            f"PASSED: {self.options.kills} kills, {self.starts} starts, {self.audit.checkpoints} checkpoints, "
            f"{status['nimbers']} nimbers, {status['expansions']} expansions, at most {peak}M resident. "
            f"{len(self.outcomes)} targets are solved, and {verdict['positions']} checked positions prove {len(small)}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sprig", help="the binary")
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--spots", default="1..64", help="more than the time can solve")
    parser.add_argument("--prove", type=int, default=20, help="the most spots of a target that is proved")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--memory", default="2G")
    parser.add_argument("--seed", type=int, default=1, help="of the moments")
    parser.add_argument("--keep", type=Path, help="copy the run folder here at the end, whatever the verdict")
    parser.add_argument("--mount", choices=["private", "here", "none"], default="private", help="where the tmpfs is")
    options = parser.parse_args()
    if options.mount == "private" and succeeds(*PRIVATE_MOUNTS, "true"):
        os.execvp(PRIVATE_MOUNTS[0], [*PRIVATE_MOUNTS, sys.executable, *sys.argv, "--mount", "here"])
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("FAILED: terminated"))

    with tempfile.TemporaryDirectory() as scratch:
        job, root = Path(scratch, "soak.toml"), Path(scratch, "disk")
        keys = {"game": "sprouts", "spots": options.spots, "threads": options.threads, "memory": options.memory}
        job.write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items()))
        root.mkdir()
        disk = Disk(root, mounted=options.mount == "here" and succeeds("mount", "-t", "tmpfs", "soak", root))
        soak = Soak(options, disk, job)
        soak.say("on a tmpfs" if disk.mounted else "without a tmpfs, so a limit on file size fills the disk")
        try:
            soak.endure()
            soak.conclude()
        finally:
            soak.process.kill()
            soak.process.wait()
            if options.keep and soak.folder.exists():
                shutil.copytree(soak.folder, options.keep, dirs_exist_ok=True)
            if disk.mounted:
                succeeds("umount", root)


if __name__ == "__main__":
    main()
