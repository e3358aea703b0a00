"""Makes the wheel: the program, and a module with no compiled extension, so that one wheel serves every Python.

pip calls build_wheel(). `wheel_backend.py BUILD FOLDER` packs the program of a build that exists.
"""

from __future__ import annotations

import base64
import hashlib
import os
import platform
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SUMMARY = "Predicts what HTCondor will do with a job policy"


def platform_tags(build: Path) -> list[str]:
    """Only a static program runs on other systems than the one that built it."""
    is_static = "HOLDCHECK_IS_PORTABLE:INTERNAL=ON" in (build / "CMakeCache.txt").read_text()
    # Not manylinux_2_28, which pip knows only from 20.3 on.
    systems = ["manylinux2014", "musllinux_1_1"] if is_static else ["linux"]
    return [f"{system}_{platform.machine()}" for system in systems]


def stripped(program: Path) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "holdcheck")
        subprocess.run(["strip", "-o", copy, program], check=True)
        return copy.read_bytes()


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def pack(build: Path, folder: Path) -> str:
    program = build / "holdcheck"
    version = subprocess.run([program, "--version"], check=True, capture_output=True, text=True).stdout.split()[1]
    stem, platforms = f"holdcheck-{version}", platform_tags(build)
    tags = "".join(f"Tag: py3-none-{each}\n" for each in platforms)
    metadata = (
        f"Metadata-Version: 2.1\nName: holdcheck\nVersion: {version}\nSummary: {SUMMARY}\nRequires-Python: >=3.9\n"
        f"Description-Content-Type: text/markdown\n\n{(ROOT / 'docs/python.md').read_text('utf-8')}"
    )
    module = sorted(path for path in (ROOT / "python/holdcheck").iterdir() if path.is_file())
    files = {f"holdcheck/{path.name}": path.read_bytes() for path in module}
    files[f"{stem}.data/scripts/holdcheck"] = stripped(program)
    files[f"{stem}.dist-info/METADATA"] = metadata.encode()
    files[f"{stem}.dist-info/WHEEL"] = f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\n{tags}".encode()
    files[f"{stem}.dist-info/THIRD-PARTY-NOTICES"] = (build / "packaging/THIRD-PARTY-NOTICES").read_bytes()
    record = f"{stem}.dist-info/RECORD"
    files[record] = ("".join(record_line(*file) for file in files.items()) + f"{record},,\n").encode()

    name = f"{stem}-py3-none-{'.'.join(platforms)}.whl"
    with zipfile.ZipFile(folder / name, "w") as wheel:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (0o100755 if "/scripts/" in path else 0o100644) << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return name


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    build = ROOT / "build"
    subprocess.run(["cmake", "--preset", "release", "--log-level=WARNING"], cwd=ROOT, check=True)
    jobs = str(len(os.sched_getaffinity(0)))
    subprocess.run(["cmake", "--build", build, "--parallel", jobs, "--target", "holdcheck", "notices"], check=True)
    return pack(build, Path(wheel_directory))


if __name__ == "__main__":
    print(pack(Path(sys.argv[1]).resolve(), Path(sys.argv[2])))
