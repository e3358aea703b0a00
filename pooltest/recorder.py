"""Runs each case of a batch twice on a pool, and keeps the logs and ads.

This is the part that runs inside the sandbox or the guest: it reads `cases/` and writes `raw/` in the current folder.
"""

import argparse
import getpass
import json
import re
import shutil
import socket
import time
from dataclasses import dataclass, field
from pathlib import Path

from pooltest.job_log import Json, Logged, read_ad, read_log
from pooltest.pool import Pool

COPIES = ("a", "b")
MOST_EVENTS = 16  # a job with more is looping, and is cut off
COUNTED = {Logged.SUBMIT, Logged.EXECUTE, Logged.EVICT, Logged.HOLD, Logged.RELEASE}
# Slots, negotiation and polls are few where every instruction is emulated.
GUEST_KNOBS = """
BASE_CGROUP = htcondor
NUM_SLOTS_TYPE_1 = 3
SLOT_TYPE_1 = 1/3
NEGOTIATOR_INTERVAL = 10
SCHEDD_INTERVAL = 20
"""


@dataclass
class Job:
    """One of the two runs of a case."""

    folder: Path
    case: Json
    submitted: float = 0.0
    is_finished: bool = False
    notes: Json = field(default_factory=lambda: {"id": None, "cut_off": None})

    def submit(self, pool: Pool) -> None:
        # A limit of its own keeps the job from inheriting another job's claim, which may be closing.
        limit = f"concurrency_limits = {self.folder.parent.name}_{self.folder.name}".replace("-", "_")
        done = pool.call("condor_submit", "-terse", "-append", limit, "job.sub", cwd=self.folder)
        self.submitted = time.time()
        if found := re.search(r"^(\d+\.\d+) - ", done.stdout, re.MULTILINE):
            self.notes["id"] = found[1]
        else:
            self.notes["refused"] = done.stderr.strip()
            self.finish()

    def finish(self) -> None:
        self.is_finished = True
        if (self.folder / "job.log").exists():
            shutil.copy(self.folder / "job.log", self.folder / "final.log")
        (self.folder / "notes.json").write_text(json.dumps(self.notes))

    def watch(self, pool: Pool) -> None:
        log = read_log((self.folder / "job.log").read_text())
        if any(entry.number in (Logged.TERMINATE, Logged.ABORT) for entry in log):
            self.finish()
        elif sum(entry.number in COUNTED for entry in log) > MOST_EVENTS:
            self.cut_off(pool, log[0].time, is_quiet=False)
        elif time.time() > self.submitted + self.case["watch"]:
            self.cut_off(pool, log[0].time, is_quiet=time.time() - log[-1].time >= self.case["settle"])

    def cut_off(self, pool: Pool, submitted: int, is_quiet: bool) -> None:
        ad = pool.call("condor_q", "-long", self.notes["id"]).stdout
        if ad.strip():
            (self.folder / "history.ad").write_text(ad)
            is_settled = is_quiet and read_ad(ad)["JobStatus"] != "2"
            self.notes["cut_off"] = int(time.time()) - submitted
            self.notes["cut_off_state"] = "settled" if is_settled else "in progress"
        self.finish()
        pool.call("condor_rm", self.notes["id"])


def prepare_jobs(here: Path, submitter: str | None) -> list[Job]:
    jobs = []
    for copy in COPIES:
        for case in sorted((here / "cases").iterdir()):
            folder = Path(shutil.copytree(case, here / "raw/jobs" / case.name / copy))
            shutil.copy(here / "workload", folder)
            if submitter:
                shutil.chown(folder, submitter)
            jobs.append(Job(folder, json.loads((case / "case.json").read_text())))
    return jobs


def run_jobs(pool: Pool, jobs: list[Job], spacing: float) -> None:
    waiting = list(jobs)
    while not all(job.is_finished for job in jobs):
        if waiting:
            waiting.pop(0).submit(pool)
        for job in jobs:
            if job.notes["id"] and not job.is_finished:
                job.watch(pool)
        time.sleep(spacing)
    time.sleep(5)  # for the last ads to reach the history file
    for text in pool.call("condor_history", "-long").stdout.split("\n\n"):
        ad = read_ad(text)
        for job in jobs:
            if ad and job.notes["cut_off"] is None and job.notes["id"] == f"{ad['ClusterId']}.{ad['ProcId']}":
                (job.folder / "history.ad").write_text(text + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--guest-user", help="in a guest: run the daemons as root, with cgroups, and submit as this user"
    )
    submitter = parser.parse_args().guest_user
    raw = Path.cwd() / "raw"
    jobs = prepare_jobs(Path.cwd(), submitter)
    policy = (jobs[0].folder / "pool.conf").read_text()
    pool = Pool(raw / "pool", policy + (GUEST_KNOBS if submitter else ""), submitter)
    with pool.running():
        run_jobs(pool, jobs, spacing=7 if submitter else 0.8)
        version = pool.call("condor_config_val", "CONDOR_VERSION").stdout.strip()
    user = submitter or getpass.getuser()
    run = {"version": version, "user": user, "host": socket.getfqdn(), "home": str(raw)}
    (raw / "run.json").write_text(json.dumps(run))


if __name__ == "__main__":
    main()
