"""The CPU time of a cluster's threads by what they do, from Linux's /proc."""

import os
import threading
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Self

PERIOD = 2.0


def role(command: list[str], thread: str) -> str:
    if command[0] == "nats-server":
        return "server"
    if thread == "lesson":
        return thread
    if command[1:2] == ["run"]:
        if "--nats" not in command:
            return "search"
        return thread if thread == "connection" else "coordinator"
    if command[1:2] != ["worker"]:
        return "launcher"
    if thread in ("log", "peers"):
        return thread
    return "search" if thread.startswith("worker") else "network"


class ThreadTimes:
    """Samples the processes below this one while it is entered. A thread's last moments are lost."""

    def __init__(self) -> None:
        self.latest: dict[Path, tuple[str, int]] = {}
        self.over = threading.Event()
        self.sampler = threading.Thread(target=self.keep_sampling)

    def __enter__(self) -> Self:
        self.sampler.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.over.set()
        self.sampler.join()

    def keep_sampling(self) -> None:
        while not self.over.wait(PERIOD):
            self.sample(str(os.getpid()))

    def sample(self, process: str) -> None:
        # A process may end at any moment.
        with suppress(OSError):
            command = Path("/proc", process, "cmdline").read_text().split("\0")
            for thread in Path("/proc", process, "task").iterdir():
                nanoseconds = int((thread / "schedstat").read_text().split()[0])
                name = (thread / "comm").read_text().strip()
                self.latest[thread] = (role(command, name), nanoseconds)
                for child in (thread / "children").read_text().split():
                    self.sample(child)

    def by_role(self) -> Counter[str]:
        totals: Counter[str] = Counter()
        for name, nanoseconds in self.latest.values():
            totals[name] += nanoseconds
        return totals
