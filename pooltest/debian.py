"""Sets up Debian 13's HTCondor, and its kernel, in folders of their own."""

import os
import subprocess
import sys
from pathlib import Path

SUITE = "trixie"
USER = "recorder"


def as_root(*command: str) -> list[str]:
    return [*([] if os.geteuid() == 0 else ["sudo"]), *command]


def mirror() -> list[str]:
    """This machine's Debian mirror; with none, mmdebstrap takes its default."""
    command = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.split()[:1]


def bootstrap(folder: Path, *options: str) -> Path:
    if not folder.exists():
        print(f"Setting up {folder}", file=sys.stderr)
        # Renamed only when whole, so that an interrupted run leaves nothing that looks finished.
        partial = folder.with_suffix(".partial")
        subprocess.run(as_root("rm", "-rf", "--one-file-system", str(partial)), check=True)
        subprocess.run(as_root("mmdebstrap", "--quiet", *options, SUITE, str(partial), *mirror()), check=True)
        partial.rename(folder)
    return folder


def system_with_htcondor(work: Path) -> Path:
    return bootstrap(
        work / "debian",
        "--variant=essential",
        "--include=condor,procps,python3,iproute2,mount",
        f'--customize-hook=chroot "$1" useradd --user-group {USER}',
        '--customize-hook=echo 127.0.0.1 localhost > "$1/etc/hosts"',
    )


def kernel(work: Path) -> Path:
    """The cloud kernel has NVMe and ext4 built in, so it boots without modules."""
    folder = bootstrap(work / "kernel", "--variant=extract", "--include=linux-image-cloud-amd64")
    return next(folder.glob("boot/vmlinuz-*"))
