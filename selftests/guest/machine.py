# SPDX-License-Identifier: BSD-2-Clause
"""Boots a throwaway QEMU guest that runs one shell command as root. It has no network device."""

import io
import lzma
import os
import re
import selectors
import shlex
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from downloads import cached
from images import FileSet, GuestError, Initramfs, System, find_program, run_tool
from kernels import Kernel
from systems import OWN_ARCHITECTURE, guest_system

# In this order they are the guest's ports 1 to 4, which its init script relies on.
PORTS = ["stdout", "stderr", "results", "status"]

PROGRAMS = ["busybox", "sh", "ip", "tc", "kmod"]
KMOD_COMMANDS = ["modprobe", "insmod", "rmmod", "lsmod", "modinfo"]
BOOT_MODULES = ["virtio_pci", "virtio_blk", "virtio_console"]

# QEMU's command and the console, by architecture. SVE and the standard algorithm of pointer
# authentication are very slow to emulate.
MACHINES = {
    "amd64": ("qemu-system-x86_64 -cpu max", "ttyS0"),
    "arm64": ("qemu-system-aarch64 -machine virt -cpu max,pauth-impdef=on,sve=off", "ttyAMA0"),
}

KERNEL_ARGUMENTS = [
    "quiet panic=-1 oops=panic lsm=bpf",
    # Detaching a probe waits for grace periods, which are otherwise most of a test's time.
    "rcupdate.rcu_expedited=1",
    # These spare an emulated CPU work that no test depends on.
    "mitigations=off cryptomgr.notests no_timer_check init_on_alloc=0 audit=0 nosoftlockup",
]

# Now and then an emulated guest with two CPUs panics through no fault of what it runs.
ATTEMPTS = 3

# These patch their own code as they boot, in a way that QEMU 7.2's parallel CPUs often get wrong.
SINGLE_THREADED = ["7.3"]

Listener = Callable[[bytes], object]


class GuestDied(Exception):
    """The guest ended or fell silent before its command had; the text ends with its console."""


def copy_to(stream: BinaryIO) -> Listener:
    """A listener that passes data on at once."""

    def write(data: bytes) -> None:
        stream.write(data)
        stream.flush()

    return write


def can_use_kvm() -> bool:
    """Some sandboxes have a /dev/kvm that hangs, so the CPU must show the extension too."""
    flags = Path("/proc/cpuinfo").read_text(encoding="utf-8")
    return bool(re.search(r"\b(vmx|svm)\b", flags)) and os.access("/dev/kvm", os.R_OK | os.W_OK)


@dataclass
class Guest:
    """What a guest holds. Files of this machine, or of its own system, keep their paths in it."""

    kernel: Kernel
    # Copied into the guest's memory at each boot.
    files: list[str] = field(default_factory=list)
    # Kept on a cached disk and read on demand; the guest sees links to them.
    large_files: list[str] = field(default_factory=list)
    debug_files: bool = False
    # Receives what the command leaves in /results.
    results: Path | None = None
    # The seconds without output after which the guest is taken for dead.
    patience: float = 600
    # Further ext4 images, by mount point. They are read-only.
    disks: dict[str, Path] = field(default_factory=dict)

    def run(self, command: str, on_stdout: Listener, on_stderr: Listener) -> int:
        """Runs the command in the current folder, and returns its exit status."""
        status, archive = bytearray(), bytearray()
        with tempfile.TemporaryDirectory(prefix="graft-guest-") as scratch:
            folder = Path(scratch)
            disks = self._write_initramfs(folder / "initramfs", command)
            listeners = [on_stdout, on_stderr, archive.extend, status.extend]
            ending = self._boot(folder, disks, listeners)
            if not status.endswith(b"\n"):
                console = (folder / "console").read_text(errors="replace").splitlines()[-40:]
                raise GuestDied("\n".join([f"the {self.kernel.series} guest {ending}", *console]))
        if self.results:
            with tarfile.open(fileobj=io.BytesIO(archive)) as results:
                self._unpack(results, self.results)
        return int(status)

    def run_until_done(self, command: str) -> int:
        """As run(), with our own stdout and stderr, and in a new guest if one dies."""
        for attempt in range(1, ATTEMPTS + 1):
            try:
                return self.run(command, copy_to(sys.stdout.buffer), copy_to(sys.stderr.buffer))
            except GuestDied as death:
                print(f"Attempt {attempt} of {ATTEMPTS}: {death}", file=sys.stderr)
        raise GuestError(f"the {self.kernel.series} guest keeps dying")

    @staticmethod
    def _unpack(archive: tarfile.TarFile, folder: Path) -> None:
        for member in archive:
            path = folder / member.name
            content = archive.extractfile(member) if member.isfile() else None
            if content and path.resolve().is_relative_to(folder.resolve()):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.read())

    def _write_initramfs(self, path: Path, command: str) -> dict[str, Path]:
        """Returns the disks that its init script expects, by mount point."""
        disks = {"/lib/modules": self.kernel.modules_disk(), **self.disks}
        if self.debug_files:
            disks["/usr/lib/debug"] = self.kernel.debug_disk()
        system = guest_system(self.kernel.architecture)
        with open(path, "wb") as output:
            archive = Initramfs(output)
            archive.add_set(FileSet([*PROGRAMS, *self.files], system))
            if self.large_files:
                large = FileSet(self.large_files, system)
                disks["/host"] = cached(f"disks/{large.fingerprint()}.ext4", large.write_disk)
                archive.add_set(large, home="/host")
            self._add_basics(archive, system)
            folder = shlex.quote(os.getcwd())
            archive.add_file("/guest/command", f"mkdir -p {folder}; cd {folder}\n{command}\n".encode())
            archive.add_file("/guest/disks", "".join(f"{point}\n" for point in disks).encode())
            archive.finish()
        return disks

    def _add_basics(self, archive: Initramfs, system: System) -> None:
        busybox = system.find("busybox")
        archive.add_file("/init", Path(__file__).with_name("init").read_bytes(), 0o755)
        archive.add_link("/guest/busybox", busybox)
        archive.add_file(f"/boot/config-{self.kernel.release}", self.kernel.config.read_bytes())
        for name in KMOD_COMMANDS:
            archive.add_link(f"/usr/sbin/{name}", system.find("kmod"))
        for name in run_tool("busybox", "--list").split():
            archive.add_link(f"/usr/bin/{name}", busybox)
        for name in ("bin", "sbin", "lib"):
            archive.add_link(f"/{name}", f"usr/{name}")
        for index, module in enumerate(self.kernel.module_files(*BOOT_MODULES)):
            data = module.read_bytes()
            data = lzma.decompress(data) if module.suffix == ".xz" else data
            archive.add_file(f"/guest/modules/{index:02}.ko", data)

    def _qemu_command(self, folder: Path, disks: dict[str, Path], ports: list[int]) -> list[str]:
        machine, console = MACHINES[self.kernel.architecture]
        qemu, *options = machine.split()
        command = [str(find_program(qemu)), *options, "-nodefaults", "-no-reboot"]
        command += ["-display", "none", "-m", "3G", "-smp", "2"]
        if self.kernel.architecture == OWN_ARCHITECTURE and can_use_kvm():
            command += ["-accel", "kvm"]
        threads = "single" if self.kernel.series in SINGLE_THREADED else "multi"
        command += ["-accel", f"tcg,thread={threads}", "-serial", f"file:{folder}/console"]
        command += ["-kernel", str(self.kernel.image), "-initrd", f"{folder}/initramfs"]
        command += ["-append", " ".join([f"console={console}", *KERNEL_ARGUMENTS])]
        command += ["-device", "virtio-serial-pci"]
        for number, (name, fd) in enumerate(zip(PORTS, ports), 1):
            command += ["-chardev", f"file,id={name},path=/dev/fd/{fd}"]
            command += ["-device", f"virtserialport,chardev={name},nr={number}"]
        for disk in disks.values():
            escaped = str(disk).replace(",", ",,")
            command += ["-drive", f"file={escaped},format=raw,if=virtio,readonly=on"]
        return command

    def _boot(self, folder: Path, disks: dict[str, Path], listeners: list[Listener]) -> str:
        """Hands each port's data to its listener until the guest ends, and tells how it did."""
        (folder / "console").touch()
        readers, writers = zip(*(os.pipe() for _ in PORTS))
        command = self._qemu_command(folder, disks, list(writers))
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, pass_fds=writers) as qemu:
            try:
                for fd in writers:
                    os.close(fd)
                return self._listen(dict(zip(readers, listeners)))
            finally:
                qemu.kill()
                for fd in readers:
                    os.close(fd)

    def _listen(self, listeners: dict[int, Listener]) -> str:
        with selectors.DefaultSelector() as selector:
            for fd in listeners:
                selector.register(fd, selectors.EVENT_READ)
            while selector.get_map():
                ready = selector.select(self.patience)
                if not ready:
                    return f"was silent for {self.patience:.0f} seconds"
                for key, _ in ready:
                    if data := os.read(key.fd, 1 << 16):
                        listeners[key.fd](data)
                    else:
                        selector.unregister(key.fd)
        return "died"
