"""A case is a submit file, a pool's configuration and a plan for the job to act out."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

HEADING = "attempt,time,RemoteUserCpu,RemoteSysCpu,ResidentSetSize,DiskUsage,ExitCode,ExitSignal"
SUBMIT = {
    "executable": "workload",
    "arguments": "trace.csv",
    "transfer_input_files": "trace.csv",
    "log": "job.log",
    "should_transfer_files": "Yes",
    "when_to_transfer_output": "ON_EXIT",
}
FILES = ("job.sub", "pool.conf", "trace.csv")
# In KiB; none is near a step of the queue's rounding, or near a limit in a policy.
SMALL, MEDIUM, LARGE, OVER_SLOT = 11700, 41400, 71200, 161300


@dataclass(frozen=True)
class Timers:
    """A pool's timers, and the times that lie well between its checks."""

    knobs: str
    safe: tuple[int, ...]  # run times for exits and limits
    waits: tuple[int, ...]  # times on hold
    watch: int  # how long a job is watched at most
    settle: int  # after so long without an event, a waiting job is taken to stay as it is


# The shadow checks at 8, 18, 28, 33, 43, 53 and 58 s. Were one interval a multiple of the other, checks would race.
SHORT = Timers(
    "PERIODIC_EXPR_INTERVAL = 10\nSTARTER_UPDATE_INTERVAL = 25\nPID_SNAPSHOT_INTERVAL = 2\nPOLLING_INTERVAL = 2\n",
    safe=(4, 13, 23, 38, 48, 63),
    waits=(15, 25),
    watch=230,
    settle=50,
)
# The shadow checks at 8, 68 and 128 s.
DEFAULT = Timers("", safe=(4, 25, 45, 85, 105), waits=(30, 90), watch=480, settle=130)


@dataclass(frozen=True)
class Attempt:
    length: int
    code: int = 0
    signal: int = 0
    memory: int = SMALL
    memory_steps: tuple[tuple[int, int], ...] = ()  # run times, and the size from then on
    disk: int = 100
    cpu_share: float = 0.0

    def rows(self) -> Iterator[str]:
        yield f"0,0,0,{self.memory},{self.disk},,"
        for when, size in self.memory_steps:
            if when < self.length:
                yield f"{when},{when * self.cpu_share:g},0,{size},,,"
        ending = f",{self.signal}" if self.signal else f"{self.code},"
        yield f"{self.length},{self.length * self.cpu_share:g},0,,,{ending}"


@dataclass(frozen=True)
class Case:
    name: str
    about: str
    commands: dict[str, str]  # those with an empty value are left out
    attempts: Sequence[Attempt]  # the last one repeats


@dataclass(frozen=True)
class Batch:
    """Cases that share a pool."""

    name: str
    policy: str
    cases: Sequence[Case]
    timers: Timers = SHORT

    def write(self, folder: Path) -> None:
        for case in self.cases:
            commands = {**SUBMIT, **case.commands}
            rows = [f"{number},{row}" for number, attempt in enumerate(case.attempts, 1) for row in attempt.rows()]
            files = {
                "job.sub": "".join(f"{key} = {value}\n" for key, value in commands.items() if value) + "queue\n",
                "pool.conf": self.timers.knobs + self.policy,
                "trace.csv": "\n".join([HEADING, *rows, ""]),
                "case.json": json.dumps(
                    {"about": case.about, "watch": self.timers.watch, "settle": self.timers.settle}
                ),
            }
            (folder / case.name).mkdir(parents=True)
            for name, text in files.items():
                (folder / case.name / name).write_text(text)
