"""Where recorder.py runs. Each sandbox takes an archive of the cases, and replaces it with one of the raw results."""

import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from pooltest import debian
from pooltest.debian import as_root

WORK = "/var/tmp"
SYSTEM_PATH = "/usr/sbin:/usr/bin:/sbin:/bin"
PACK_RESULTS = "tar --create --exclude=workload raw/jobs raw/pool/log raw/run.json"
LONGEST_RUN_SECONDS = 1200


@dataclass(frozen=True)
class Namespaces:
    """The pool runs as an ordinary user, with a network, processes and mounts of its own, and cannot see cgroups."""

    root: Path
    user: str
    path: str = SYSTEM_PATH

    def run(self, archive: Path) -> None:
        inside = f"cd {WORK} && tar --extract && python3 -m pooltest.recorder >&2; {PACK_RESULTS}"
        enter = ["chroot", f"--userspec={self.user}", str(self.root), "env", "-i", "TZ=UTC", f"PATH={self.path}"]
        script = f"""
            set -e
            root={shlex.quote(str(self.root))}
            ip link set lo up
            hostname localhost
            mount -t proc proc "$root/proc"
            mount -t tmpfs tmpfs "$root{WORK}"
            [ ! -d "$root/sys/fs/cgroup" ] || mount -t tmpfs -o ro tmpfs "$root/sys/fs/cgroup"
            exec {shlex.join([*enter, "sh", "-c", inside])}
        """
        # Other work on the machine must not delay the pool, or its events become races.
        unshare = ["nice", "-n", "-10", "unshare", "--net", "--mount", "--uts", "--pid", "--fork", "--kill-child"]
        command = as_root(*unshare, "sh", "-c", script)
        done = subprocess.run(
            command, input=archive.read_bytes(), stdout=subprocess.PIPE, timeout=LONGEST_RUN_SECONDS, check=False
        )
        archive.write_bytes(done.stdout)


# The guest's one disk has the system, and then room for the archive.
SYSTEM_MIB, ARCHIVE_MIB = 2048, 64
# The first process of the guest. It puts the daemons in a cgroup as systemd would.
GUEST_START = f"""\
export PATH={SYSTEM_PATH} TZ=UTC
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t cgroup2 cgroup2 /sys/fs/cgroup
cd /sys/fs/cgroup
mkdir -p system.slice/condor.service
echo +cpu +io +memory +pids | tee cgroup.subtree_control system.slice/cgroup.subtree_control
echo $$ > system.slice/condor.service/cgroup.procs
ip link set lo up
hostname localhost
cd {WORK}
python3 -m pooltest.recorder --guest-user {debian.USER}
{PACK_RESULTS} | dd of=/dev/nvme0n1 bs=1M seek={SYSTEM_MIB} conv=fsync
"""
GUEST_COMMAND_LINE = (
    "console=ttyS0 quiet root=/dev/nvme0n1 rootwait rw panic=-1 mitigations=off init=/bin/sh -- -c "
    f'"mount -t devtmpfs dev /dev; cd {WORK}; dd if=/dev/nvme0n1 bs=1M skip={SYSTEM_MIB} | tar -x; . ./start.sh"'
)
EMULATOR = """nice -n -10 qemu-system-x86_64 -accel tcg -smp 1 -m 4G -nodefaults -nic none -display none -no-reboot
    -serial stdio -drive id=disk,if=none,format=raw,cache=unsafe,file=disk.img
    -device nvme,serial=1,drive=disk""".split()


@dataclass(frozen=True)
class Guest:
    """An emulated machine with cgroup v2, no swap and no network device. It ends when its first process does."""

    kernel: Path
    image: Path

    @classmethod
    def prepare(cls, work: Path) -> "Guest":
        image = work / "debian.img"
        if not image.exists():
            partial = image.with_suffix(".making")
            partial.touch()
            system = debian.system_with_htcondor(work)
            make = as_root("mke2fs", "-qF", "-t", "ext2", "-d", str(system), str(partial), f"{SYSTEM_MIB}M")
            subprocess.run(make, check=True)
            partial.rename(image)
        return cls(debian.kernel(work), image)

    def run(self, archive: Path) -> None:
        disk = archive.with_name("disk.img")
        subprocess.run(["cp", "--sparse=always", self.image, disk], check=True)
        with disk.open("r+b") as file, archive.with_name("console.log").open("wb") as console:
            file.seek(SYSTEM_MIB << 20)
            file.write(archive.read_bytes())
            file.truncate((SYSTEM_MIB + ARCHIVE_MIB) << 20)
            command = [*EMULATOR, "-kernel", str(self.kernel), "-append", GUEST_COMMAND_LINE]
            subprocess.run(
                command,
                cwd=disk.parent,
                stdin=subprocess.DEVNULL,
                stdout=console,
                timeout=LONGEST_RUN_SECONDS,
                check=True,
            )
            file.seek(SYSTEM_MIB << 20)
            archive.write_bytes(file.read())
        disk.unlink()
