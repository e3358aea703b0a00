"""Predicts what HTCondor will do with a job policy. Each function runs the `holdcheck` program once.

Wherever a function takes a file, it also takes its text, a dict of commands or knobs, or an `htcondor2.Submit`.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Union

from ._program import Call, Error, Source, expression_text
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
    "Treatment",
    "Value",
    "diff",
    "evaluate",
    "explain",
    "lint",
    "simulate",
]

_Releases = Union[str, Sequence[str], None]


def _pool(call: Call, config: Source | None, htcondor: _Releases, macros: Mapping[str, object] | None) -> None:
    if config is not None:
        call.option("config", call.file(config, "pool.conf"))
    if htcondor is not None:
        call.option("htcondor", htcondor if isinstance(htcondor, str) else ",".join(htcondor))
    for name, value in (macros or {}).items():
        call.macro(name, value)


def _set(call: Call, attributes: Mapping[str, object] | None) -> None:
    for name, value in (attributes or {}).items():
        call.option("set", f"{name}={expression_text(value)}")


def lint(
    source: Source,
    *,
    config: Source | None = None,
    htcondor: _Releases = None,
    macros: Mapping[str, object] | None = None,
) -> Findings:
    """The faults of a submit description, a configuration or a folder. `assert not lint(job)` fails on any."""
    call = Call("lint")
    _pool(call, config, htcondor, macros)
    call.operand(call.policy(source, "job"))
    return Findings.from_json(call.json())


def simulate(
    job: Source | None = None,
    *,
    workload: str | None = None,
    trace: Source | None = None,
    config: Source | None = None,
    htcondor: _Releases = None,
    macros: Mapping[str, object] | None = None,
    attributes: Mapping[str, object] | None = None,
    **options: object,
) -> list[Run]:
    """A run for each job and release; without `workload` or `trace`, for each of the usual workloads.

    `options` are the command's other flags, as in `machine="cpus=8,memory=32G"`, `stop_delay="2m"` or `until="1d"`.
    """
    call = Call("simulate")
    _pool(call, config, htcondor, macros)
    _set(call, attributes)
    if job is not None:
        call.operand(call.file(job, "job.sub"))
    if trace is not None:
        call.option("trace", call.file(trace, "trace"))
    call.option("workload", workload)
    for name, value in options.items():
        call.option(name.replace("_", "-"), value)
    report = call.json()
    return [Run.from_json(run, report, call.page_of(run)) for run in report["runs"]]


def explain(
    ads: Source,
    *,
    config: Source | None = None,
    htcondor: str | None = None,
    now: int | str | None = None,
) -> list[Explanation]:
    """Why each job is held and what happens next, from `condor_q -long`, a `ClassAd` or a dict of attributes."""
    call = Call("explain")
    _pool(call, config, htcondor, None)
    call.option("now", now)
    call.operand(call.file(ads, "job.ad"))
    report = call.json()
    return [Explanation.from_json(job, report) for job in report["jobs"]]


def diff(
    old: Source,
    new: Source | None = None,
    *,
    config: Source | None = None,
    htcondor: _Releases = None,
) -> Comparison:
    """Which jobs two policies treat differently; without `new`, one policy on two releases. This needs `z3`."""
    call = Call("diff")
    _pool(call, config, htcondor, None)
    call.operand(call.policy(old, "old"))
    if new is not None:
        call.operand(call.policy(new, "new"))
    return Comparison.from_json(call.json())


def evaluate(
    expression: str,
    ad: Source | None = None,
    *,
    target: Source | None = None,
    now: int | str | None = None,
    htcondor: str | None = None,
) -> Value:
    """The value of an expression, written as in a submit file. UNDEFINED and ERROR are values, not exceptions."""
    call = Call("eval")
    _pool(call, None, htcondor, None)
    call.option("now", now)
    for name, source in (("ad", ad), ("target", target)):
        if source is not None and source != {}:
            call.option(name, call.file(source, f"{name}.ad"))
    call.operand(expression)
    results = call.json()["results"]
    if len(results) != 1:
        raise Error(f"`ad` holds {len(results)} ads, not one")
    return Value(results[0]["type"], results[0]["value"])
