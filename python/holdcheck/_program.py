"""Finds the program and runs it."""

from __future__ import annotations

import copy
import functools
import importlib.metadata
import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Union

from ._texts import Description, ads_text, is_configuration, setting_text, settings_text, with_queue

Source = Union[str, "os.PathLike[str]", Description]
Sources = Union[Source, Sequence[Source]]
Ads = Union[Source, Iterable[Description]]

# In a command line, this stands for the folder that the texts are written to. No argument can hold it.
_SCRATCH = "\0"


class Error(Exception):
    """Input that holdcheck cannot use. The message names the file, the line and the cause."""


@functools.cache
def _installed_program() -> str | None:
    try:
        recorded = [str(file.locate()) for file in importlib.metadata.files("holdcheck") or []]
    except importlib.metadata.PackageNotFoundError:
        return None
    # `pip install --target` puts it beside the module, and records another place.
    places = [Path(__file__).parents[1] / "bin/holdcheck", *map(Path, recorded)]
    return next((str(place) for place in places if place.name == "holdcheck" and place.is_file()), None)


def program() -> str:
    """The program that `HOLDCHECK` names, else that of this wheel, else the one on the PATH."""
    found = shutil.which(os.environ.get("HOLDCHECK") or _installed_program() or "holdcheck")
    if found is None:
        raise Error(f"the program `{os.environ.get('HOLDCHECK', 'holdcheck')}` is not installed")
    return os.path.abspath(found)


def _path_of(source: object) -> str | None:
    if isinstance(source, os.PathLike):
        return str(os.fspath(source))
    is_path = isinstance(source, str) and "\n" not in source and ("=" not in source or os.path.exists(source))
    return str(source) if is_path else None


def _text_of(source: Any, write: Callable[[Any], str] = settings_text) -> str:
    return f"{source}\n" if isinstance(source, str) else write(source)


class Call:
    """One command line, and the texts that it reads as files. Each `*_file` gives the path of its source."""

    def __init__(self, command: str, options: Mapping[str, object]) -> None:
        self._command = command
        self._options: list[str] = []
        self._operands: list[str] = []
        self._texts: dict[str, str] = {}
        self._folder = os.getcwd()
        for name, value in options.items():
            if name in ("format", "output", "color"):
                raise Error(f"`{name}` is only for the command; use the result's `json`, or print the result")
            self.option(name.replace("_", "-"), value)

    def option(self, name: str, value: object) -> None:
        for each in value if isinstance(value, (list, tuple)) else [value]:
            if each is not None and each is not False:
                self._options.append(f"--{name}" if each is True else f"--{name}={each}")

    def replacing(self, options: Mapping[str, object]) -> Call:
        """A copy in which these options have these values."""
        other = copy.copy(self)
        other._options = [word for word in self._options if word.partition("=")[0][2:] not in options]
        for name, value in options.items():
            other.option(name, value)
        return other

    def macro(self, name: str, value: object) -> None:
        self._options += ["-D", f"{name}={setting_text(value)}"]

    def operand(self, text: str) -> None:
        self._operands.append(text)

    def plain_file(self, source: Source, name: str) -> str:
        """`name` is what findings call a source that is no file."""
        return _path_of(source) or self._keep(name, _text_of(source))

    def submit_file(self, source: Source) -> str:
        return _path_of(source) or self._keep("job.sub", with_queue(_text_of(source)))

    def ads_file(self, source: Ads, name: str) -> str:
        return _path_of(source) or self._keep(name, _text_of(source, ads_text))

    def policy_files(self, sources: Mapping[str, Source]) -> list[str]:
        """For sources that are all submit descriptions or all configurations, by the stems of their names."""
        texts = {stem: _text_of(source) for stem, source in sources.items() if not _path_of(source)}
        if any(map(is_configuration, texts.values())):
            kept = {stem: self._keep(f"{stem}.conf", text) for stem, text in texts.items()}
        else:
            kept = {stem: self._keep(f"{stem}.sub", with_queue(text)) for stem, text in texts.items()}
        return [_path_of(source) or kept[stem] for stem, source in sources.items()]

    def _keep(self, name: str, text: str) -> str:
        self._texts[name] = text
        return _SCRATCH + name

    def output(self, form: str) -> str:
        found = program()
        # A `z3` that pip installed is beside the program, and a notebook's PATH often lacks that folder.
        path = os.pathsep.join([*os.get_exec_path(), os.path.dirname(found)])
        with tempfile.TemporaryDirectory() as scratch:
            for name, text in self._texts.items():
                Path(scratch, name).write_text(text, encoding="utf-8", errors="surrogateescape")
            words = [self._command, f"--format={form}", "--color=never", *self._options, "--", *self._operands]
            done = subprocess.run(
                [found, *(word.replace(_SCRATCH, scratch + os.sep) for word in words)],
                cwd=self._folder,
                env={**os.environ, "PATH": path},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                check=False,
            )
        # `diff` gives 2, and a report, for what it cannot decide.
        if done.returncode not in (0, 1) and not (self._command == "diff" and done.stdout):
            complaint = done.stderr.replace(scratch + os.sep, "").strip()
            raise Error(complaint or f"holdcheck ended with status {done.returncode}")
        return done.stdout.replace(scratch + os.sep, "")

    def json(self) -> Any:
        return json.loads(self.output("json"))
