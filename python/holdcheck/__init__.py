"""Predicts what HTCondor will do with a job policy. Each function runs the `holdcheck` program once.

Wherever a function takes a file, it also takes its text, a dict of commands or knobs, or an `htcondor2.Submit`.
Further keywords are the command's other flags, as in `machine="cpus=8,memory=32G"` or `assume=["missing-map"]`.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Union

from ._program import Ads, Call, Error, Source, Sources
from ._results import (
    Assumption,
    Comparison,
    Difference,
    Event,
    Explanation,
    Finding,
    Findings,
    Run,
    Treatment,
    Value,
)
from ._texts import flag_text

__all__ = [
    "Assumption",
    "Comparison",
    "Difference",
    "Error",
    "Event",
    "Explanation",
    "Finding",
    "Findings",
    "Run",
    "Source",
    "Treatment",
    "Value",
    "diff",
    "evaluate",
    "explain",
    "lint",
    "simulate",
]

_Releases = Union[str, Sequence[str], None]


def _pool(call: Call, config: Sources | None, htcondor: _Releases, macros: Mapping[str, object] | None) -> None:
    if config is not None:
        for number, source in enumerate(config if isinstance(config, (list, tuple)) else [config]):
            call.option("config", call.plain_file(source, f"pool{number or ''}.conf"))
    call.option("htcondor", ",".join(map(str, htcondor)) if isinstance(htcondor, (list, tuple)) else htcondor)
    for name, value in (macros or {}).items():
        call.macro(name, value)


def lint(
    source: Source,
    *,
    config: Sources | None = None,
    htcondor: _Releases = None,
    macros: Mapping[str, object] | None = None,
    **options: object,
) -> Findings:
    """The faults of a submit description, a configuration or a folder. `assert not lint(job)` fails on any."""
    call = Call("lint", options)
    _pool(call, config, htcondor, macros)
    call.operand(*call.policy_files({"job": source}))
    return Findings.from_json(call.json(), call.output, str(options.get("fail_on") or "warning"))


def simulate(
    job: Source | None = None,
    *,
    workload: str | None = None,
    trace: Source | None = None,
    config: Sources | None = None,
    htcondor: _Releases = None,
    macros: Mapping[str, object] | None = None,
    attributes: Mapping[str, object] | None = None,
    **options: object,
) -> list[Run]:
    """A run for each job and release; without `workload` or `trace`, for each of the usual workloads."""
    call = Call("simulate", {**options, "workload": workload})
    _pool(call, config, htcondor, macros)
    call.option("set", [f"{name}={flag_text(value)}" for name, value in (attributes or {}).items()])
    if job is not None:
        call.operand(call.submit_file(job))
    if trace is not None:
        call.option("trace", call.ads_file(trace, "trace"))
    report = call.json()
    picked_by = "workload" if trace is None else "job"
    return [
        Run.from_json(run, report, call.replacing({"htcondor": run["htcondor"], picked_by: run["job"] or None}).output)
        for run in report["runs"]
    ]


def explain(
    ads: Ads,
    *,
    config: Sources | None = None,
    htcondor: str | None = None,
    macros: Mapping[str, object] | None = None,
    now: int | str | None = None,
    **options: object,
) -> list[Explanation]:
    """Why each job is held and what happens next, from `condor_q -long`, or from one or more `ClassAd`s or dicts."""
    if isinstance(ads, (list, tuple)) and not ads:
        return []
    call = Call("explain", {**options, "now": now})
    _pool(call, config, htcondor, macros)
    call.operand(call.ads_file(ads, "job.ad"))
    report = call.json()
    return [Explanation.from_json(job, report) for job in report["jobs"]]


def diff(
    old: Source,
    new: Source | None = None,
    *,
    config: Sources | None = None,
    htcondor: _Releases = None,
    macros: Mapping[str, object] | None = None,
    **options: object,
) -> Comparison:
    """Which jobs two policies treat differently; without `new`, one policy on two releases. This needs `z3`."""
    call = Call("diff", options)
    _pool(call, config, htcondor, macros)
    for path in call.policy_files({"old": old} if new is None else {"old": old, "new": new}):
        call.operand(path)
    return Comparison.from_json(call.json(), call.output)


def evaluate(
    expression: object,
    ad: Source | None = None,
    *,
    target: Source | None = None,
    now: int | str | None = None,
    htcondor: str | None = None,
) -> Value:
    """The value of an expression, as in a submit file or as an `ExprTree`. UNDEFINED and ERROR are values."""
    call = Call("eval", {"now": now, "htcondor": htcondor})
    for name, source in (("ad", ad), ("target", target)):
        if source:
            call.option(name, call.ads_file(source, f"{name}.ad"))
    call.operand(str(expression))
    results = call.json()["results"]
    if len(results) != 1:
        raise Error(f"`ad` holds {len(results)} ads, not one")
    return Value(results[0]["type"], results[0]["value"])
