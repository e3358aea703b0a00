"""Turns a job's log into the events that `holdcheck simulate` would print.

It is apart from holdcheck's own reader, so that a fault there cannot make a prediction look right.
"""

import calendar
import json
import re
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

Json = dict[str, Any]

HEADER = re.compile(r"(\d{3}) \(\S+\) (\d{4})-(\d\d)-(\d\d) (\d\d):(\d\d):(\d\d) ")
CODES = re.compile(r"Code (\d+) Subcode (-?\d+)")
SAME_STOP_SECONDS = 2
COMPARED_PREFIX = 9  # the events that count, of a job that was cut off in progress


class Logged(IntEnum):
    SUBMIT = 0
    EXECUTE = 1
    EVICT = 4
    TERMINATE = 5
    ABORT = 9
    HOLD = 12
    RELEASE = 13
    DISCONNECT = 22


EVENT_NAMES = {1: "execute", 4: "vacate", 5: "complete", 9: "remove", 12: "hold", 13: "release"}


@dataclass(frozen=True)
class Entry:
    number: int
    time: int
    lines: list[str]

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


def read_log(text: str) -> list[Entry]:
    entries = []
    for block in text.split("...\n"):
        if header := HEADER.match(block):
            number, *stamp = map(int, header.groups())
            entries.append(Entry(number, calendar.timegm(tuple(stamp)), [line.strip() for line in block.splitlines()]))
    return entries


def read_ad(text: str) -> dict[str, str]:
    return dict(line.split(" = ", 1) for line in text.splitlines() if " = " in line)


def value_of(printed: str) -> Any:
    """A ClassAd literal as JSON has it; an expression stays text."""
    if printed.startswith('"'):
        return printed[1:-1].replace('\\"', '"')
    try:
        return json.loads(printed)
    except ValueError:
        return None if printed == "undefined" else printed


def details_of(entry: Entry) -> Json:
    details: Json = {}
    if codes := CODES.search(entry.text):
        details.update(code=int(codes[1]), subcode=int(codes[2]))
    if entry.number in (Logged.HOLD, Logged.RELEASE, Logged.ABORT):
        details["reason"] = entry.lines[1] if len(entry.lines) > 1 else None
    elif reason := re.search(r"^Reason: (.*)|^(.* evaluated to .*)", entry.text, re.MULTILINE):
        details["reason"] = reason[1] or reason[2]
    if ending := re.search(r"termination \((return value|signal) (\d+)\)", entry.text):
        details["exit_signal" if ending[1] == "signal" else "exit_code"] = int(ending[2])
    return details


def is_part_of_stop(entry: Entry, following: Entry | None) -> bool:
    """Holding or removing a running job logs an eviction first."""
    if entry.number != Logged.EVICT or "requeued" in entry.text or "PeriodicVacate" in entry.text:
        return False
    if following is None or following.number not in (Logged.HOLD, Logged.ABORT):
        return False
    has_same_reason = len(following.lines) > 1 and following.lines[1] in entry.lines
    return has_same_reason or following.time - entry.time <= SAME_STOP_SECONDS


def events_of(log: list[Entry], submitted: int, activations: list[int]) -> list[Json]:
    """`activations` are the times at which a machine accepted the job, which its own log does not always tell."""
    log = [entry for entry in log if entry.number in EVENT_NAMES]
    events = []
    started: int | None = None
    for index, entry in enumerate(log):
        if is_part_of_stop(entry, log[index + 1] if index + 1 < len(log) else None):
            continue
        name = "requeue" if entry.number == Logged.EVICT and "requeued" in entry.text else EVENT_NAMES[entry.number]
        details = details_of(entry)
        if name == "execute":
            started, activations = entry.time, activations[1:]
        elif name != "release" and started is None and activations and activations[0] <= entry.time:
            details["before_execute"], activations = True, activations[1:]
        run_time = None if started is None else entry.time - started
        events.append({"event": name, "time": entry.time - submitted, "run_time": run_time, **details})
        if name != "execute":
            started = None
    return events


def outline(events: list[Json]) -> list[str]:
    """What must be the same for two runs to agree."""
    return [f"hold({e['code']},{e.get('subcode') or 0})" if e["event"] == "hold" else e["event"] for e in events]
