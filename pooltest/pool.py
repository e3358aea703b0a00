"""Starts and stops a personal pool."""

import os
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PROGRAMS = ("master", "collector", "negotiator", "schedd", "shadow", "startd", "starter", "procd")
FOLDERS = ("run", "log", "lock", "spool", "execute", "state")
SECONDS_TO_START = 240


def find_program(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise SystemExit(f"error: this HTCondor installation has no {name}")
    return path


class Pool:
    """With a `submitter`, the daemons run as root and the tools as that user."""

    def __init__(self, home: Path, policy: str, submitter: str | None) -> None:
        self.home = home
        self.submitter = submitter
        self.environment = {**os.environ, "CONDOR_CONFIG": str(home / "condor_config"), "HOME": str(home)}
        for name in FOLDERS:
            (home / name).mkdir(parents=True)
            if submitter:
                shutil.chown(home / name, submitter if name == "state" else "condor")
        base = Path(__file__).with_name("base.conf").read_text()
        programs = "".join(f"{name.upper()} = {find_program('condor_' + name)}\n" for name in PROGRAMS)
        (home / "condor_config").write_text(f"LOCAL_DIR = {home}\n{base}{programs}{policy}")

    def call(self, program: str, *arguments: str, cwd: Path | None = None) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [find_program(program), *arguments],
            cwd=cwd,
            env=self.environment,
            user=self.submitter,
            group=self.submitter,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )

    @contextmanager
    def running(self) -> Iterator[None]:
        master = subprocess.Popen([find_program("condor_master"), "-f"], env=self.environment)
        try:
            deadline = time.time() + SECONDS_TO_START
            while not self.call("condor_status", "-af", "Name").stdout or self.call("condor_q").returncode != 0:
                if time.time() > deadline or master.poll() is not None:
                    raise SystemExit("error: the pool did not start")
                time.sleep(4)
            yield
        finally:
            master.send_signal(signal.SIGQUIT)  # the fast shutdown
            master.wait(timeout=90)
