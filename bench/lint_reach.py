#!/usr/bin/env python3
"""Counts the policies in some checkouts, and those of them that `lint .` checks; see docs/lint-accuracy.md.

Usage: bench/lint_reach.py HOLDCHECK CHECKOUT...
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

NAME = r"(?:periodic_?(?:hold|release|remove|vacate)|on_?exit_?(?:hold|remove)|want_hold)"
SETTING = re.compile(rf"""({NAME})["'\]}} ]*(?:=>|=(?![=?!])|:|(?<=["']),)\s*(?:[rf]?["']+|\|)?(?=\s*\S)""", re.I)
COMMENT = re.compile(r"\s*(#|//|;|\*|/\*)")
DOCUMENTS = (".md", ".rst", ".html", ".tex", ".ipynb", ".adoc")
PLANTED = "plantedCall() || "


def lint(holdcheck: str, folder: Path) -> Any:
    done = subprocess.run([holdcheck, "lint", ".", "--format", "json"], cwd=folder, capture_output=True, check=False)
    return json.loads(done.stdout)


def settings_in(checkout: Path) -> Iterator[tuple[str, Path, int, str]]:
    """Each line that seems to set a policy: its text, file and number, and the file with a call planted there."""
    found = subprocess.run(
        ["grep", "-rlIiP", NAME, "--exclude-dir=.git"], cwd=checkout, capture_output=True, check=False
    )
    for name in sorted(found.stdout.decode().splitlines()):
        path = Path(name)
        if path.suffix.lower() in DOCUMENTS or {"doc", "docs"} & set(path.parts) or path.name.startswith("README"):
            continue
        lines = (checkout / path).read_text(encoding="latin-1").split("\n")
        for index, line in enumerate(lines):
            if (setting := SETTING.search(line)) and not COMMENT.match(line):
                planted = line[: setting.end()] + PLANTED + line[setting.end() :]
                text = " ".join(line[setting.start() :].split())
                yield text, path, index + 1, "\n".join([*lines[:index], planted, *lines[index + 1 :]])


def reports_planted_call(holdcheck: str, name: str, text: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_text(text, encoding="latin-1")
        return any("plantedCall" in finding["message"] for finding in lint(holdcheck, Path(folder))["findings"])


def main() -> None:
    holdcheck = str(Path(sys.argv[1]).resolve())
    total = confirmed = 0
    for checkout in map(Path, sys.argv[2:]):
        read = {Path(name) for name in lint(holdcheck, checkout)["files"]}
        doubts: dict[str, str | None] = {}
        for text, path, number, planted in settings_in(checkout):
            key = "".join(text.lower().split())
            if doubts.setdefault(key, f"{checkout / path}:{number}: {text[:150]}") is None:
                continue
            if path in read and reports_planted_call(holdcheck, path.name, planted):
                doubts[key] = None
        for doubt in filter(None, doubts.values()):
            print(doubt)
        total += len(doubts)
        confirmed += sum(doubt is None for doubt in doubts.values())
    print(f"{confirmed} of {total} confirmed; the lines above are left to be read")


if __name__ == "__main__":
    main()
