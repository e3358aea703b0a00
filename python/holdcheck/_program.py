"""Runs the program, with Python's values written to the files and flags that it reads."""

from __future__ import annotations

import functools
import importlib.metadata
import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Protocol, Union


class Description(Protocol):
    """A dict, an `htcondor2.Submit` or a `ClassAd`."""

    def items(self) -> Iterable[tuple[str, Any]]: ...


Source = Union[str, "os.PathLike[str]", Description]

# Names that only a configuration has.
_KNOB = re.compile(
    r"^\s*(use\s+\w+\s*:|(\w+\.)?(SYSTEM_|JOB_TRANSFORM_|JOB_ROUTER_|SUBMIT_REQUIREMENT_|WANT_HOLD|PREEMPT\b))", re.M
)
_QUEUE = re.compile(r"^\s*queue\b", re.I | re.M)


class Error(Exception):
    """Input that holdcheck cannot use. The message names the file, the line and the cause."""


@functools.cache
def program() -> str:
    """The program that `HOLDCHECK` names, else that of this wheel, else the one on the PATH."""
    try:
        installed = importlib.metadata.files("holdcheck") or []
    except importlib.metadata.PackageNotFoundError:
        installed = []
    own = (str(file.locate()) for file in installed if file.name == "holdcheck")
    found = os.environ.get("HOLDCHECK") or next(own, None) or shutil.which("holdcheck")
    if found is None:
        raise Error("the `holdcheck` program is not installed")
    return found


def expression_text(value: object) -> str:
    """A Python value as a ClassAd expression. A `str` is a string, and an `ExprTree` prints itself."""
    if value is None:
        return "undefined"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        if "\n" in value or value.endswith("\\"):
            raise Error(f"a job ad cannot hold {value!r}")
        return '"' + value.replace('"', '\\"') + '"'
    if isinstance(value, (list, tuple)):
        return "{" + ", ".join(map(expression_text, value)) + "}"
    if isinstance(value, Mapping):
        return "[" + "; ".join(f"{name} = {expression_text(item)}" for name, item in value.items()) + "]"
    return str(value)


def _setting_text(value: object) -> str:
    """A command's or knob's value is text as it stands, on one line."""
    return " ".join(value.splitlines()) if isinstance(value, str) else expression_text(value)


def _text_of(description: Description, name: str) -> str:
    if name.endswith(".ad"):
        printed = getattr(description, "printOld", None)
        if printed is not None:
            return str(printed())
        return "".join(f"{key} = {expression_text(value)}\n" for key, value in description.items())
    lines = "".join(f"{key} = {_setting_text(value)}\n" for key, value in description.items())
    arguments = getattr(description, "getQArgs", str)()
    return f"{lines}queue {arguments}\n" if arguments else lines


def _is_path(source: Source) -> bool:
    return isinstance(source, os.PathLike) or (
        isinstance(source, str) and "\n" not in source and ("=" not in source or os.path.exists(source))
    )


class Call:
    """One command line, and the texts that it reads as files."""

    def __init__(self, command: str) -> None:
        self._command = command
        self._options: list[str] = []
        self._operands: list[str] = []
        self._texts: dict[str, str] = {}
        self._folder = os.getcwd()

    def option(self, name: str, value: object) -> None:
        for each in value if isinstance(value, (list, tuple)) else [value]:
            if each is not None and each is not False:
                self._options.append(f"--{name}" if each is True else f"--{name}={each}")

    def macro(self, name: str, value: object) -> None:
        self._options += ["-D", f"{name}={_setting_text(value)}"]

    def operand(self, text: str) -> None:
        self._operands.append(text)

    def file(self, source: Source, name: str) -> str:
        """The path under which the program finds `source`. `name` is what a text is called in findings."""
        if isinstance(source, (str, os.PathLike)) and _is_path(source):
            return os.fspath(source)
        text = source if isinstance(source, str) else _text_of(source, name)  # type: ignore[arg-type]
        self._texts[name] = text + ("\nqueue\n" if name.endswith(".sub") and not _QUEUE.search(text) else "")
        return f"\0{name}"

    def policy(self, source: Source, stem: str) -> str:
        """The same for what may be a submit description or a configuration."""
        if _is_path(source):
            return self.file(source, stem)
        text = source if isinstance(source, str) else _text_of(source, stem)  # type: ignore[arg-type]
        is_config = _KNOB.search(text) and not _QUEUE.search(text)
        return self.file(text + "\n", stem + (".conf" if is_config else ".sub"))

    def output(self, form: str) -> str:
        with tempfile.TemporaryDirectory() as scratch:
            for name, text in self._texts.items():
                Path(scratch, name).write_text(text, encoding="utf-8")
            words = [self._command, f"--format={form}", *self._options, "--", *self._operands]
            done = subprocess.run(
                [program(), *(word.replace("\0", scratch + os.sep) for word in words)],
                cwd=self._folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                check=False,
            )
        # `diff` gives 2, and a report, for what it cannot decide.
        if done.returncode not in (0, 1) and not (self._command == "diff" and done.stdout):
            raise Error(done.stderr.replace(scratch + os.sep, "").strip())
        return done.stdout.replace(scratch + os.sep, "")

    def json(self) -> Any:
        return json.loads(self.output("json"))

    def page_of(self, run: Mapping[str, Any]) -> Callable[[], str]:
        """Makes the HTML report of one of the runs, when it is asked for."""

        def page() -> str:
            one = Call(self._command)
            one._folder, one._operands, one._texts = self._folder, self._operands, self._texts
            one._options = [word for word in self._options if not word.startswith(("--htcondor=", "--workload="))]
            one.option("htcondor", run["htcondor"])
            has_trace = any(word.startswith("--trace=") for word in self._options)
            one.option("job" if has_trace else "workload", run["job"] or None)
            return one.output("html")

        return page
