"""Writes Python's values, and HTCondor's own objects, as the texts that the program reads."""

from __future__ import annotations

import datetime
import enum
import math
import re
from collections.abc import Iterable, Mapping
from typing import Any, Protocol


class Description(Protocol):
    """A dict, an `htcondor2.Submit` or a `ClassAd`."""

    def items(self) -> Iterable[tuple[str, Any]]: ...


# Lines that only a configuration has.
_KNOB = re.compile(
    r"^[ \t]*(use\s+\w+\s*:|(\w+\.)?(SYSTEM_|JOB_(TRANSFORM|ROUTER|DEFAULT)_|SUBMIT_(REQUIREMENT|ATTRS)|START(D|ER)_|"
    r"PERIODIC_EXPR_|CGROUP_|WANT_(HOLD|SUSPEND|VACATE)|(PREEMPT|START|SUSPEND|KILL|MAXJOBRETIREMENTTIME)\b))",
    re.M,
)
_QUEUE = re.compile(r"^[ \t]*queue\b(?![ \t]*=)", re.I | re.M)
_COMMAND = re.compile(r"^[ \t]*(executable|universe|arguments)[ \t]*=", re.I | re.M)
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"})


def is_configuration(text: str) -> bool:
    return bool(_KNOB.search(text)) and not _QUEUE.search(text) and not _COMMAND.search(text)


def with_queue(text: str) -> str:
    return text if _QUEUE.search(text) else f"{text}\nqueue\n"


def expression_text(value: object) -> str:
    """A value as a ClassAd expression in new syntax. A `str` is a string, and an `ExprTree` prints itself."""
    if value is None:
        return "undefined"
    if isinstance(value, enum.Enum):
        # HTCondor's `Value.Undefined` and `Value.Error` are numbers to Python, as its `JobStatus.HELD` is.
        return value.name.lower() if type(value).__name__ == "Value" else expression_text(value.value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and not math.isfinite(value):
        return f'real("{value}")'
    if isinstance(value, datetime.datetime):
        return f'absTime("{value.astimezone(datetime.timezone.utc):%Y-%m-%dT%H:%M:%SZ}")'
    if isinstance(value, str):
        return f'"{value.translate(_ESCAPES)}"'
    if isinstance(value, (list, tuple)):
        return "{" + ", ".join(map(expression_text, value)) + "}"
    if isinstance(value, Mapping):
        return "[" + "; ".join(f"{name} = {expression_text(item)}" for name, item in value.items()) + "]"
    return str(value)


def flag_text(value: object) -> str:
    """The same for a flag, which takes the old syntax. There a backslash stands for itself."""
    return re.sub(r"\\\\", r"\\", expression_text(value))


def setting_text(value: object) -> str:
    """A command's or knob's value is text as it stands."""
    return value if isinstance(value, str) else flag_text(value)


def _assignment(name: str, value: object) -> str:
    text = setting_text(value).strip()
    if text.endswith("\\"):
        # An empty macro keeps the backslash from joining the next line.
        text += "$(holdcheck_end:)"
    return f"{name} @=holdcheck\n{text}\n@holdcheck\n" if "\n" in text else f"{name} = {text}\n"


def _queue_statement(submit: Any) -> str:
    arguments = submit.getQArgs()
    if not arguments.endswith("("):
        return f"queue {arguments}\n"
    # The object keeps the rows of a list of several lines apart from the statement.
    rows = (row if isinstance(row, str) else "\x1f".join(row.values()) for row in submit.itemdata() or ())
    return "\n".join([f"queue {arguments}", *rows, ")\n"])


def settings_text(description: Description) -> str:
    """A submit description or a configuration."""
    if not hasattr(description, "items"):
        raise TypeError(f"expected a path, text, a dict or a `Submit`, not `{type(description).__name__}`")
    lines = "".join(_assignment(name, value) for name, value in description.items())
    return lines + _queue_statement(description) if hasattr(description, "getQArgs") else lines


def ads_text(ads: Description | Iterable[Description]) -> str:
    each: Iterable[Any] = [ads] if hasattr(ads, "items") else ads
    return "".join(f"{expression_text(dict(ad.items()))}\n" for ad in each)
