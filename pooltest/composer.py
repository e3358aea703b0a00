"""Draws the expressions of policies at random, from the kinds that people write."""

import random
from collections.abc import Sequence
from typing import TypeVar

from pooltest.cases import Timers

Choice = TypeVar("Choice")

COUNTERS = """NumJobStarts JobRunCount NumShadowStarts NumJobMatches NumJobCompletions NumHolds NumSystemHolds
    NumHoldsByReason.JobPolicy NumHoldsByReason.SystemPolicy NumVacates NumShadowExceptions TotalSuspensions""".split()
STATES = """JobStatus LastJobStatus ExitCode ExitSignal ExitBySignal HoldReasonCode LastHoldReasonCode
    LastHoldReasonSubCode VacateReasonCode RequestMemory MemoryProvisioned CpusProvisioned CurrentHosts
    TransferringInput TransferringOutput""".split()
USAGE = """MemoryUsage ResidentSetSize ResidentSetSize_RAW DiskUsage RemoteUserCpu CumulativeRemoteUserCpu
    RemoteWallClockTime LastRemoteWallClockTime CumulativeSlotTime CommittedTime CumulativeSuspensionTime
    ActivationExecutionDuration""".split()
DATES = """EnteredCurrentStatus JobStartDate JobCurrentStartDate JobLastStartDate JobCurrentStartExecutingDate
    ShadowBday LastVacateTime LastMatchTime TransferInFinished""".split()


def running(limit: int) -> str:
    return f"JobStatus == 2 && time() - JobCurrentStartDate > {limit}"


def printing(label: str, names: Sequence[str]) -> str:
    """A reason that shows attributes as its evaluator sees them; dates as ages."""
    values = [f"(time() - {name})" if name in DATES else name for name in names]
    return (
        f'strcat("{label}", ' + ", ".join(f'" {n}=", {v} ?: "none"' for n, v in zip(names, values, strict=True)) + ")"
    )


class Composer:
    """Draws the parts of policies. `limits` are run times at which the job does not exit."""

    def __init__(self, rng: random.Random, timers: Timers, limits: Sequence[int]) -> None:
        self.rng, self.timers, self.limits = rng, timers, limits

    def pick(self, *choices: Choice) -> Choice:
        return self.rng.choice(choices)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def counter(self) -> str:
        return self.pick(
            "NumJobStarts",
            "NumJobStarts",
            "JobRunCount",
            "NumShadowStarts",
            "NumHolds",
            "(NumHolds ?: 0)",
            "NumHoldsByReason.JobPolicy",
            "NumVacates",
            "(NumVacates ?: 0)",
            "NumJobCompletions",
            "NumJobMatches",
            "NumSystemHolds",
        )

    def run_time(self) -> str:
        limit = self.pick(*self.limits)
        date = self.pick(
            "JobCurrentStartDate",
            "JobCurrentStartDate",
            "EnteredCurrentStatus",
            "EnteredCurrentStatus",
            "JobCurrentStartExecutingDate",
            "ShadowBday",
            "JobStartDate",
        )
        return self.pick(
            f"JobStatus == 2 && time() - {date} > {limit}",
            f"JobStatus == 2 && (CurrentTime - {date}) > {limit}",
            f"JobStatus == 2 && time() - {date} > {limit} * NumJobStarts && NumJobStarts > 0",
            f"time() - {date} > {limit}",
            f"RemoteWallClockTime > {limit}",
            f"JobStatus == 2 && RemoteWallClockTime - CumulativeSuspensionTime > {limit}",
        )

    def usage(self) -> str:
        limit = self.pick(*self.limits)
        age = "(time() - JobCurrentStartDate)"
        return self.pick(
            "MemoryUsage > RequestMemory",
            "JobStatus == 2 && MemoryUsage > RequestMemory",
            "MemoryUsage =!= undefined && MemoryUsage > 0.9 * MemoryProvisioned",
            f"ResidentSetSize > {self.pick(25000, 55000)}",
            f"JobStatus == 2 && MemoryUsage > {self.pick(25, 55)} * NumJobStarts",
            "ResidentSetSize_RAW > 25000",
            "DiskUsage > 2000",
            "JobStatus == 2 && DiskUsage > RequestDisk",
            "RemoteUserCpu + RemoteSysCpu > 3",
            "CumulativeRemoteUserCpu > 3",
            f"JobStatus == 2 && {age} > {limit} && RemoteUserCpu / {age} < 0.1",
            f"RemoteUserCpu / ifThenElse(JobStatus == 2 && {age} > {limit}, {age}, 0) < 0.1",
            "RemoteUserCpu / CommittedTime < 0.1",
            "MemoryUsage / (NumJobStarts - 1) > 5",
        )

    def history(self) -> str:
        return self.pick(
            f"{self.counter()} > {self.pick(1, 2, 3)}",
            f"{self.counter()} > {self.pick(1, 2)}",
            f"JobStatus == 1 && {self.counter()} > {self.pick(0, 1)}",
            "NumShadowStarts > NumJobStarts + 1",
            "JobStatus == 2 && LastHoldReasonCode == 3 && NumJobStarts > 1",
            "LastRemoteWallClockTime > 10 && JobStatus == 2",
            "ExitCode =?= 1",
            "ExitBySignal",
            "ExitSignal =?= 15 && JobStatus == 2",
            "!isUndefined(LastVacateTime) && JobStatus == 2",
            "VacateReasonCode > 0",
            "JobStatus == 2 && LastJobStatus == 1 && NumJobStarts == 2",
        )

    def stop(self) -> str:
        """A condition for holding or vacating."""

        def clause() -> str:
            return self.pick(self.run_time, self.run_time, self.usage, self.usage, self.history)()

        first = clause()
        return self.pick(
            first,
            first,
            f"({first}) || ({clause()})",
            f"({first}) || ({clause()})",
            f"({first}) && {self.counter()} < {self.pick(2, 3)}",
            f"ifThenElse(NumJobStarts < 2, {first}, {clause()})",
        )

    def release(self) -> str:
        parts = [f"{self.counter()} < {self.pick(2, 3, 3, 4, 5)}"]
        if self.chance(0.4):
            parts.append(
                self.pick(
                    "HoldReasonCode == 3",
                    "HoldReasonCode != 1",
                    "HoldReasonSubCode != 7",
                    "member(HoldReasonCode, {3, 21, 26, 34, 46, 47})",
                    "LastHoldReasonCode =!= 3",
                    '!regexp("memory", HoldReason, "i")',
                    "ExitCode =!= 2",
                    "!ExitBySignal",
                )
            )
        if self.chance(0.3):
            parts.append(f"time() - EnteredCurrentStatus > {self.pick(*self.timers.waits)}")
        return " && ".join(parts)

    def remove(self) -> str:
        return self.pick(
            f"JobStatus == 5 && time() - EnteredCurrentStatus > {self.timers.waits[-1] + 10}",
            f"JobStatus == 5 && {self.counter()} >= {self.pick(2, 3, 4)}",
            f"JobStatus == 5 && HoldReasonCode == {self.pick(3, 21, 26)} && LastHoldReasonCode =?= HoldReasonCode",
            self.history(),
            self.run_time(),
            self.usage(),
        )

    def failed(self) -> str:
        return self.pick(
            "ExitCode != 0",
            "ExitCode =!= 0",
            "ExitBySignal || ExitCode != 0",
            "ExitBySignal == true",
            "ExitCode == 1 && NumJobStarts < 3",
            "ExitSignal == 11 || ExitCode == 2",
            "MemoryUsage > 25",
            f"time() - JobCurrentStartDate < {self.pick(*self.limits)}",
            "RemoteUserCpu / CommittedTime < 0.5",
            f"ExitCode =!= 0 && {self.counter()} < 2",
        )

    def reason(self, label: str) -> str:
        if self.chance(0.7):
            return printing(label, self.rng.sample(COUNTERS + STATES + USAGE + DATES, 4))
        return self.pick(
            f'"{label} limit"',
            f'strcat("{label} used ", MemoryUsage, " MB")',
            f'ifThenElse(ExitBySignal, "{label} signal", strcat("{label} code ", ExitCode))',
        )

    def subcode(self) -> str:
        return self.pick(
            "7", "42", "NumJobStarts", "ExitCode", "100 + JobRunCount", "ifThenElse(MemoryUsage > 25, 102, 103)"
        )

    def hold(self, key: str, condition: str) -> dict[str, str]:
        commands = {key: condition}
        if self.chance(0.7):
            commands[f"{key}_reason"] = self.reason(key.lower())
        if self.chance(0.4):
            commands[f"{key}_subcode"] = self.subcode()
        return commands

    def job(self) -> dict[str, str]:
        commands = {
            "request_memory": self.pick(
                "",
                "32",
                "50",
                "50",
                "128",
                "200",
                "32 * (NumJobStarts + 1)",
                "ifThenElse(isUndefined(MemoryUsage), 32, MemoryUsage * 3 / 2)",
            ),
            "request_disk": self.pick("", "2000", "20000"),
        }
        if self.chance(0.65):
            commands.update(self.hold("periodic_hold", self.stop()))
        if self.chance(0.3):
            commands.update(self.hold("on_exit_hold", self.failed()))
        if self.chance(0.75):
            commands["periodic_release"] = self.release()
        if self.chance(0.35):
            commands["periodic_remove"] = self.remove()
        if self.chance(0.15):
            commands["periodic_vacate"] = f"({self.run_time()}) && {self.counter()} < 3"
        if self.chance(0.25):
            commands["max_retries"] = self.pick("1", "2", "3")
            commands.update(
                self.pick(
                    dict[str, str](),
                    {"retry_until": "2"},
                    {"success_exit_code": "1"},
                    {"retry_until": "ExitBySignal || NumHolds > 0"},
                )
            )
        elif self.chance(0.25):
            commands["on_exit_remove"] = self.pick(
                "ExitCode == 0",
                "ExitBySignal == false && ExitCode == 0",
                f"ExitCode =?= 0 || {self.counter()} >= 3",
                f"!({self.failed()}) || NumJobStarts > 2",
            )
        if self.chance(0.2):
            commands[self.pick("allowed_job_duration", "allowed_execute_duration")] = str(self.pick(*self.limits))
        if self.chance(0.04):
            commands["hold"] = "true"
        return commands

    def restless_job(self) -> dict[str, str]:
        """A job that is stopped in its first attempt, one way or another, and is likely to get more."""
        commands = self.job()
        limit = running(self.pick(*self.limits))
        first = self.pick(limit, f"{limit} && NumJobStarts < 3", f"{limit} && JobRunCount == 1")
        way = self.pick("hold", "hold", "hold", "vacate", "exit", "retry")
        if way == "hold":
            commands.update(self.hold("periodic_hold", f"({first}) || ({self.stop()})"))
        elif way == "vacate":
            commands["periodic_vacate"] = f"{limit} && ({self.counter()} ?: 0) < 2"
        elif way == "exit":
            commands.update(self.hold("on_exit_hold", f"NumJobStarts < 2 || ({self.failed()})"))
        elif "max_retries" not in commands:
            commands["on_exit_remove"] = f"NumJobStarts > 2 || (NumJobStarts > 1 && !({self.failed()}))"
        commands["periodic_release"] = f"JobRunCount < 2 || ({self.release()})"
        return commands

    def system(self, name: str = "") -> str:
        knobs = self.hold(f"SYSTEM_PERIODIC_HOLD{name}", self.stop())
        return "".join(f"{key.upper()} = {value}\n" for key, value in knobs.items())
