"""Makes recordings, in the layout of tests/data/pools, from what recorder.py kept."""

import json
import re
import shutil
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from pooltest.cases import FILES
from pooltest.job_log import COMPARED_PREFIX, Json, Logged, events_of, outline, read_ad, read_log, value_of
from pooltest.recorder import COPIES

FINAL_ATTRIBUTES = """JobStatus NumJobStarts JobRunCount NumShadowStarts NumHolds NumSystemHolds NumJobCompletions
    HoldReasonCode HoldReasonSubCode HoldReason LastHoldReasonCode LastHoldReasonSubCode ExitBySignal ExitCode
    ExitSignal RemoteWallClockTime CommittedTime RemoteUserCpu RemoteSysCpu CumulativeRemoteUserCpu ResidentSetSize
    ResidentSetSize_RAW DiskUsage DiskUsage_RAW""".split()


@dataclass
class Run:
    """One of the two runs of a case."""

    expected: Json
    files: dict[str, str]
    was_refused_a_slot: bool = False  # That counts in JobRunCount, and has nothing to do with the case.


class RawBatch:
    def __init__(self, folder: Path) -> None:
        self.notes = json.loads((folder / "run.json").read_text())
        self.schedd_log = (folder / "pool/log/SchedLog").read_text(errors="replace")
        shadow_log = folder / "pool/log/ShadowLog"
        self.shadow_log = shadow_log.read_text(errors="replace") if shadow_log.exists() else ""

    def neutral(self, text: str) -> str:
        """Rewrites paths, the host and the user, and drops what identifies a claim."""
        home, host = re.escape(self.notes["home"]), re.escape(self.notes["host"])
        text = re.sub(home + r"/jobs/[^/]+/[ab]", "/home/user/job", text)
        text = re.sub(home + "/pool", "/home/user/condor", text)
        text = re.sub(rf"slot[\d_]+@{host}", "slot1_1@ep.example.org", text)
        text = re.sub(host, "ap.example.org", text)
        text = re.sub(rf"\b{re.escape(self.notes['user'])}\b", "user", text)
        return re.sub(r"^\w*ClaimIds? = .*\n", "", text, flags=re.MULTILINE)

    def read_run(self, source: Path) -> Run:
        notes = json.loads((source / "notes.json").read_text())
        case = json.loads((source / "case.json").read_text())
        expected = {"version": self.notes["version"], "about": case["about"], "cut_off": notes["cut_off"]}
        if "refused" in notes:
            return Run({**expected, "refused": self.neutral(notes["refused"]), "events": [], "final": {}}, {})

        log_text = self.neutral((source / "final.log").read_text())
        ad_text = self.neutral((source / "history.ad").read_text())
        log, ad = read_log(log_text), read_ad(ad_text)
        submitted = int(ad["QDate"])
        end = log[-1].time if notes["cut_off"] is None else submitted + notes["cut_off"]
        if notes["cut_off"] is not None:
            # Such a shadow has lost its claim, and waits out the job's lease.
            is_stalled = log[-1].number == Logged.DISCONNECT and end - log[-1].time >= case["settle"]
            expected["cut_off_state"] = "stalled" if is_stalled else notes["cut_off_state"]

        def times_of(daemon_log: str, words: str) -> list[int]:
            found = map(int, re.findall(rf"^(\d+) .*{words}", daemon_log, re.MULTILINE))
            return [when for when in found if submitted <= when <= end]

        shadow = rf"\({re.escape(notes['id'])}\) .*"
        passes = times_of(self.schedd_log, "Evaluated periodic expressions")
        updates = times_of(self.shadow_log, shadow + "updateFromStarter")
        expected.update(
            racy=False,
            schedd_evaluations=sorted({when - submitted for when in passes}),
            starter_updates=sorted({when - submitted for when in updates}),
            events=events_of(log, submitted, times_of(self.shadow_log, shadow + "Request to run.*ACCEPTED")),
            final={name: value_of(ad[name]) for name in FINAL_ATTRIBUTES if name in ad},
        )
        was_refused = bool(times_of(self.shadow_log, shadow + "Request to run.*REFUSED"))
        return Run(expected, {"job.log": log_text, "history.ad": ad_text}, was_refused)


def runs_agree(first: Json, second: Json) -> bool:
    ours, theirs = outline(first["events"]), outline(second["events"])
    if first.get("cut_off_state") == second.get("cut_off_state") == "in progress":
        length = min(COMPARED_PREFIX, len(ours), len(theirs))
        return ours[:length] == theirs[:length]
    return ours == theirs


def render(expected: Json) -> str:
    """JSON with one event to a line."""
    lines = []
    for key, value in expected.items():
        text = json.dumps(value)
        if key == "events" and value:
            text = "[\n" + ",\n".join("    " + json.dumps(event) for event in value) + "\n  ]"
        lines.append(f"  {json.dumps(key)}: {text}")
    return "{\n" + ",\n".join(lines) + "\n}\n"


def collect(raw: Path, into: Path) -> Counter[str]:
    """Writes NAME/VERSION/ for each case whose two runs agree, and counts the cases by their fate."""
    batch = RawBatch(raw)
    fates: Counter[str] = Counter()
    for case in sorted((raw / "jobs").iterdir()):
        try:
            runs = [batch.read_run(case / copy) for copy in COPIES]
        except FileNotFoundError:
            fates["without a final ad"] += 1
            continue
        clean = [run for run in runs if not run.was_refused_a_slot]
        if not clean or not runs_agree(runs[0].expected, runs[1].expected):
            fates["racy" if len(clean) == len(runs) else "disturbed by another job"] += 1
            continue
        fates["stable"] += 1
        target = into / case.name / batch.notes["version"]
        target.mkdir(parents=True, exist_ok=True)
        for name in FILES:
            shutil.copyfile(case / COPIES[0] / name, target / name)
        for name, text in {**clean[0].files, "expected.json": render(clean[0].expected)}.items():
            (target / name).write_text(text)
    return fates
