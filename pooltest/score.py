"""Replays recordings with holdcheck, and says where it differs."""

import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from pooltest.job_log import COMPARED_PREFIX, Json, outline, read_ad

COUNTERS_AND_CODES = """JobStatus NumJobStarts JobRunCount NumShadowStarts NumJobMatches NumJobCompletions NumHolds
    NumSystemHolds NumVacates HoldReasonCode HoldReasonSubCode LastHoldReasonCode LastHoldReasonSubCode
    VacateReasonCode ExitBySignal ExitCode ExitSignal""".split()
MOST_EVENTS_SHOWN = 14


def start_delays(events: list[Json]) -> str:
    """How long the real job waited each time that it was idle."""
    delays = []
    idle_since: int | None = None if events and events[0]["event"] == "release" else 0
    for event in events:
        if idle_since is not None:
            has_started = event["event"] == "execute" or event.get("before_execute")
            delays.append(str(max(1, event["time"] - idle_since)) if has_started else "never")
        idle_since = event["time"] if event["event"] in ("release", "requeue", "vacate") else None
    return ",".join([*delays, "never"] if idle_since is not None else delays or ["never"])


@dataclass
class Miss:
    level: str  # the first of "events", "reasons" and "final ad" that differs
    detail: str


class Recording:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.real: Json = json.loads((folder / "expected.json").read_text())
        self.is_in_progress = self.real.get("cut_off_state") in ("in progress", "endless loop")

    def simulate(self, binary: Path, *flags: str) -> subprocess.CompletedProcess[str]:
        command = [str(binary), "simulate", "job.sub", "--trace", "trace.csv", "--config", "pool.conf", *flags]
        command += ["--htcondor", self.real["version"], "--format", "json"]
        command += ["--start-delay", start_delays(self.real["events"])]
        if self.real["cut_off"] is not None:
            command += ["--until", str(self.real["cut_off"] + 30)]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    def has_events_of(self, run: Json) -> bool:
        ours, real = outline(run["events"]), outline(self.real["events"])
        if self.is_in_progress:
            real = real[:COMPARED_PREFIX]
            ours = ours[: len(real)]
        return ours == real

    def other_events(self, binary: Path, run: Json) -> Miss:
        swept = self.simulate(binary, "--sweep")
        outcomes = json.loads(swept.stdout)["runs"][0].get("sweep", []) if swept.stdout else []
        ours, real = (" ".join(outline(each["events"])[:MOST_EVENTS_SHOWN]) for each in (run, self.real))
        timing = "\n  --sweep finds the real events" if any(map(self.has_events_of, outcomes)) else ""
        return Miss("events", f"  holdcheck: {ours}\n  HTCondor:  {real}{timing}")

    def other_reason(self, run: Json) -> Miss | None:
        for ours, real in zip(run["events"], self.real["events"][:COMPARED_PREFIX], strict=False):
            # The figures in a reason are measured, and vary from run to run.
            if real["event"] == "hold" and re.sub(r"\d+", "", ours["reason"]) != re.sub(r"\d+", "", real["reason"]):
                return Miss("reasons", f"  holdcheck: {ours['reason']}\n  HTCondor:  {real['reason']}")
        return None

    def other_final_ad(self, run: Json) -> Miss | None:
        ad = read_ad((self.folder / "history.ad").read_text())
        lines = []
        for name in [] if self.is_in_progress else COUNTERS_AND_CODES:
            ours = "undefined" if run["final"].get(name) is None else json.dumps(run["final"][name])
            if ours != (real := ad.get(name, "undefined")):
                lines.append(f"  {name} is {ours} in holdcheck, {real} in HTCondor")
        return Miss("final ad", "\n".join(lines)) if lines else None

    def compare(self, binary: Path) -> Miss | None:
        passes = self.real.get("schedd_evaluations")
        done = self.simulate(binary, *(["--schedd-phase", str(passes[0])] if passes else []))
        if "refused" in self.real:
            return None if done.returncode == 2 else Miss("events", f"  only HTCondor refuses: {self.real['refused']}")
        if done.returncode != 0:
            return Miss("events", f"  holdcheck failed: {done.stderr.strip()}")
        run = json.loads(done.stdout)["runs"][0]
        if not self.has_events_of(run):
            return self.other_events(binary, run)
        return self.other_reason(run) or self.other_final_ad(run)


def report(recordings: Path, binary: Path) -> float:
    """Prints each miss and the totals. Gives the share of the recordings whose events agree."""
    folders = sorted(path.parent for path in recordings.glob("*/*/expected.json"))
    if not folders:
        raise RuntimeError(f"{recordings} has no recordings")
    levels = []
    for folder in folders:
        if miss := Recording(folder).compare(binary):
            print(f"{folder.relative_to(recordings)} differs in its {miss.level}\n{miss.detail}")
            levels.append(miss.level)
    total = agreeing = len(folders)
    for level, words in (
        ("events", "have the real events"),
        ("reasons", "also have the real hold reasons"),
        ("final ad", "also have the real final counters and codes"),
    ):
        agreeing -= levels.count(level)
        print(f"{agreeing} of {total} ({agreeing / total:.1%}) {words}")
    return 1 - levels.count("events") / total
