"""Runs generated policies on a real HTCondor pool, and prints how often holdcheck predicts their events."""

import argparse
import getpass
import os
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pooltest import debian, score
from pooltest.cases import Batch
from pooltest.cgroup_cases import cgroup_batch
from pooltest.generated import KINDS, generated_batch
from pooltest.recordings import collect
from pooltest.sandboxes import GUEST_START, SYSTEM_PATH, Guest, Namespaces

SOURCE = Path(__file__).resolve().parent
BUILD = SOURCE.parent / "build"
WORK = BUILD / "pooltest"
LEAST_AGREEMENT = 0.97


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev pooltest", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="decides the cases (default: 1)")
    parser.add_argument("--cases", type=positive, default=12, help="for each kind of pool (default: 12)")
    parser.add_argument("--kind", choices=KINDS, action="append", help="only this kind of pool; repeatable")
    parser.add_argument("--pools", type=positive, default=2, help="how many run at once (default: 2)")
    parser.add_argument("--into", type=Path, help="a new folder for the recordings (default: under build/pooltest)")
    parser.add_argument("--user", help="the ordinary user who runs the pool of --installation (default: you)")
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--installation", type=Path, help="an HTCondor prefix with bin/ and sbin/, in place of Debian's"
    )
    source.add_argument("--cgroups", action="store_true", help="run the memory-limit cases in an emulated machine")
    source.add_argument("--replay", type=Path, help="record nothing, and compare with the recordings in this folder")
    arguments = parser.parse_args()
    if arguments.into and arguments.into.exists():
        parser.error(f"{arguments.into} exists already")
    if arguments.installation:
        arguments.user = arguments.user or getpass.getuser()
        if arguments.user == "root":
            parser.error("the pool does not run as root; name an ordinary user with --user")
        if not (arguments.installation / "sbin/condor_master").exists():
            parser.error(f"{arguments.installation} has no sbin/condor_master")
    return arguments


def sandbox_for(arguments: argparse.Namespace) -> Guest | Namespaces:
    if arguments.cgroups:
        return Guest.prepare(WORK)
    if arguments.installation:
        prefix = arguments.installation.resolve()
        return Namespaces(Path("/"), arguments.user, f"{prefix}/bin:{prefix}/sbin:{SYSTEM_PATH}")
    return Namespaces(debian.system_with_htcondor(WORK), debian.USER)


def record(batch: Batch, sandbox: Guest | Namespaces, folder: Path, into: Path) -> Counter[str]:
    given = folder / "given"
    batch.write(given / "cases")
    shutil.copytree(SOURCE, given / "pooltest", ignore=shutil.ignore_patterns("__pycache__"))
    (given / "start.sh").write_text(GUEST_START)
    # Not static, and stripped: its size counts in DiskUsage.
    subprocess.run(["cc", "-O1", "-s", "-o", given / "workload", SOURCE / "workload.c"], check=True)
    archive = folder / "exchange.tar"
    subprocess.run(["tar", "-cf", archive, "-C", given, *sorted(os.listdir(given))], check=True)
    print(f"Recording {batch.name}", file=sys.stderr)
    sandbox.run(archive)
    subprocess.run(["tar", "-xf", archive, "--no-same-owner", "-C", folder], check=False)
    if not (folder / "raw/run.json").exists():
        raise RuntimeError(f"the pool of {batch.name} failed; what it left is in {folder}")
    return collect(folder / "raw", into)


def record_all(arguments: argparse.Namespace) -> Path:
    if arguments.cgroups:
        folder, batches = WORK / "cgroups", [cgroup_batch()]
    else:
        kinds = [kind for kind in KINDS if kind in (arguments.kind or KINDS)]
        folder = WORK / f"seed-{arguments.seed}"
        batches = [generated_batch(kind, arguments.seed, arguments.cases) for kind in kinds]
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    into: Path = arguments.into or folder / "recordings"
    sandbox = sandbox_for(arguments)
    with ThreadPoolExecutor(arguments.pools) as pools:
        fates = sum(pools.map(lambda batch: record(batch, sandbox, folder / batch.name, into), batches), Counter[str]())
    counts = ", ".join(f"{count} {fate}" for fate, count in fates.most_common())
    print(f"{fates.total()} cases ran twice: {counts}. The stable ones are in {into}")
    return into


def main() -> int:
    arguments = parse_arguments()
    try:
        agreement = score.report(arguments.replay or record_all(arguments), BUILD / "holdcheck")
    except (OSError, RuntimeError, subprocess.SubprocessError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0 if agreement >= LEAST_AGREEMENT else 1


sys.exit(main())
