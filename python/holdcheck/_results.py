"""What the commands answer, as typed values. Each one's `json` has all that the command's JSON does.

The `str` of findings, of a run and of a comparison is the report that the command prints.
"""

from __future__ import annotations

import html
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Json = Mapping[str, Any]
Render = Callable[[str], str]
"""Runs the command again for its report in the given format."""

_FAILING = {"never": (), "error": ("error",), "warning": ("error", "warning"), "note": ("error", "warning", "note")}


@dataclass(frozen=True)
class Assumption:
    """Something that a result rests on, and that was not modelled, could not be read or had to be made up."""

    name: str
    message: str
    blocks: bool

    @staticmethod
    def all_in(report: Json) -> tuple[Assumption, ...]:
        return tuple(Assumption(a["name"], a["message"], a["blocks"]) for a in report.get("assumptions", ()))


@dataclass(frozen=True)
class Finding:
    severity: Literal["error", "warning", "note"]
    rule: str
    message: str
    file: str | None
    line: int | None
    column: int | None
    notes: tuple[str, ...]
    help: tuple[str, ...]
    json: Json = field(repr=False, compare=False)

    @staticmethod
    def all_in(report: Json) -> tuple[Finding, ...]:
        return tuple(
            Finding(
                f["severity"],
                f.get("rule") or "",
                f["message"],
                f.get("file"),
                f.get("line"),
                f.get("column"),
                tuple(f.get("notes", ())),
                tuple(f.get("help", ())),
                f,
            )
            for f in report["findings"]
        )

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        return f"{place}{': ' if place else ''}{self.severity}[{self.rule}]: {self.message}"


@dataclass(frozen=True, repr=False)
class Findings:
    """True if there is an error or a warning, or something that could not be checked. `fail_on` moves that line."""

    findings: tuple[Finding, ...]
    assumptions: tuple[Assumption, ...]
    json: Json = field(compare=False)
    _render: Render = field(compare=False)
    _failing: tuple[str, ...] = field(compare=False)

    @staticmethod
    def from_json(report: Json, render: Render, fail_on: str) -> Findings:
        return Findings(Finding.all_in(report), Assumption.all_in(report), report, render, _FAILING[fail_on])

    def __str__(self) -> str:
        return self._render("text")

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.findings)

    def __len__(self) -> int:
        return len(self.findings)

    def __getitem__(self, index: int) -> Finding:
        return self.findings[index]

    def __bool__(self) -> bool:
        return any(f.severity in self._failing for f in self.findings) or any(a.blocks for a in self.assumptions)

    def __repr__(self) -> str:
        lines = [*map(str, self.findings), *(f"assumed[{a.name}]: {a.message}" for a in self.assumptions)]
        return "\n".join(lines) or "no findings"


@dataclass(frozen=True)
class Event:
    kind: str
    time: int
    """Seconds since submission."""
    attempt: int
    policy: str | None
    code: int | None
    subcode: int | None
    reason: str | None
    premature: bool

    @staticmethod
    def from_json(event: Json) -> Event:
        policy, code, subcode, reason = (event.get(key) for key in ("policy", "code", "subcode", "reason"))
        is_premature = bool(event.get("premature"))
        return Event(event["event"], event["time"], event["attempt"], policy, code, subcode, reason, is_premature)


@dataclass(frozen=True)
class Run:
    """What HTCondor does with one job. A notebook shows its chart."""

    htcondor: str
    job: str
    summary: str
    ending: str
    verdicts: tuple[str, ...]
    events: tuple[Event, ...] = field(repr=False)
    findings: tuple[Finding, ...] = field(repr=False)
    assumptions: tuple[Assumption, ...]
    json: Json = field(repr=False, compare=False)
    _render: Render = field(repr=False, compare=False)

    @staticmethod
    def from_json(run: Json, report: Json, render: Render) -> Run:
        return Run(
            run["htcondor"],
            run["job"],
            run["summary"],
            run["ending"],
            tuple(run["verdicts"]),
            tuple(map(Event.from_json, run["events"])),
            Finding.all_in(run),
            Assumption.all_in(run if "assumptions" in run else report),
            run,
            render,
        )

    def __str__(self) -> str:
        return self._render("text")

    def html(self) -> str:
        """The page with the run's chart."""
        return self._render("html")

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles out of the notebook's.
        style = "width: 100%; height: 720px; border: 0"
        return f'<iframe sandbox title="holdcheck" style="{style}" srcdoc="{html.escape(self.html())}"></iframe>'


@dataclass(frozen=True)
class Explanation:
    job: str | None
    status: str | None
    cause: str | None
    """Of the hold or remove."""
    premature: bool
    next: str | None
    """What happens next, and when."""
    findings: tuple[Finding, ...] = field(repr=False)
    assumptions: tuple[Assumption, ...]
    json: Json = field(repr=False, compare=False)

    @staticmethod
    def from_json(job: Json, report: Json) -> Explanation:
        stop, outlook = job.get("stop") or {}, job.get("next") or {}
        return Explanation(
            job.get("job"),
            job.get("status"),
            stop.get("cause"),
            bool(stop.get("premature")),
            outlook.get("summary"),
            Finding.all_in(job) if "findings" in job else (),
            Assumption.all_in(report),
            job,
        )


@dataclass(frozen=True)
class Treatment:
    action: str
    rule: str | None
    code: int
    subcode: int
    value: str | None
    """Where the difference is in an attribute or a setting."""

    @staticmethod
    def from_json(side: Json) -> Treatment:
        return Treatment(side["action"], side["rule"], side["code"], side["subcode"], side["value"])


@dataclass(frozen=True)
class Difference:
    policy: str
    old: Treatment
    new: Treatment
    ad: Mapping[str, str]
    """A job that shows it, with each value as HTCondor prints it."""
    now: int

    @staticmethod
    def from_json(found: Json) -> Difference:
        old, new = Treatment.from_json(found["old"]), Treatment.from_json(found["new"])
        return Difference(found["policy"], old, new, found["ad"], found["now"])


@dataclass(frozen=True)
class Comparison:
    """False only if the two are proved to be the same, so that `assert not diff(old, new)` guards a tidying."""

    verdict: Literal["same", "different", "unknown"]
    differences: tuple[Difference, ...]
    assumptions: tuple[Assumption, ...]
    json: Json = field(repr=False, compare=False)
    _render: Render = field(repr=False, compare=False)

    @staticmethod
    def from_json(report: Json, render: Render) -> Comparison:
        differences = tuple(map(Difference.from_json, report["differences"]))
        return Comparison(report["verdict"], differences, Assumption.all_in(report), report, render)

    def __str__(self) -> str:
        return self._render("text")

    def __bool__(self) -> bool:
        return self.verdict != "same"


@dataclass(frozen=True)
class Value:
    """True only for `true` and for a number other than 0."""

    type: str
    """`undefined`, `error`, `boolean`, `integer`, `real`, `string`, `list`, `classad`, `abstime` or `reltime`."""
    text: str
    """As HTCondor prints it."""

    def __bool__(self) -> bool:
        return self.type != "string" and bool(self.value)

    @property
    def value(self) -> bool | int | float | str | None:
        """None unless it is a boolean, a number or a string."""
        if self.type == "boolean":
            return self.text == "true"
        if self.type == "integer":
            return int(self.text)
        if self.type == "real":
            return float(self.text.removeprefix('real("').removesuffix('")'))
        return self.text[1:-1].replace('\\"', '"') if self.type == "string" else None
