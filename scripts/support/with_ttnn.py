"""Runs a command in this folder, with ttnn 0.59 on its PATH and pointed at tilesim, and passes on its exit code."""

import argparse
import contextlib
import fcntl
import hashlib
import itertools
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import IO

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
TREE = (BUILD / "tt-metal").resolve()
RUNS = (BUILD / "ttnn-runs").resolve()
# Under a simulator, tt-metal takes its grid from these, whatever their names say.
CORE_DESCRIPTORS = ("blackhole_simulation_1x2_arch.yaml", "wormhole_b0_versim_1x1_arch.yaml")
BAD_INPUT = 2
COMMAND_NOT_RUN = 127
KILLED_BY_SIGNAL = 128


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/with-ttnn", description=__doc__, allow_abbrev=False)
    parser.add_argument("--chip", metavar="NAME", help="blackhole, the default, or wormhole")
    parser.add_argument("--grid", metavar="COLUMNSxROWS", help="fewer workers than the chip has, such as 4x2")
    parser.add_argument("--peer", metavar="LIB.so", help="use another simulator, through the libttsim interface")
    parser.add_argument("command", nargs=argparse.REMAINDER, help="such as: python model.py")
    arguments = parser.parse_args()
    if arguments.command[:1] == ["--"]:
        del arguments.command[0]
    if not arguments.command:
        parser.error("name a command to run, such as: python model.py")
    return arguments


def set_up(*command: str | Path) -> None:
    """Runs one step, and leaves the standard input and output to the user's command."""
    if status := subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=False).returncode:
        sys.exit(status)


def build_simulator() -> None:
    BUILD.mkdir(exist_ok=True)
    script = 'source "$0"; build tilesim-socket | sed -u "/no work to do/d; /Re-checking globbed/d"'
    set_up("flock", BUILD / "with-ttnn.lock", "bash", "-c", script, ROOT / "scripts/support/common.sh")


def link_entries(tree: Path, copy: Path, apart_from: str) -> None:
    for entry in tree.iterdir():
        if entry.name != apart_from:
            (copy / entry.name).symlink_to(os.path.relpath(entry, copy))
    (copy / apart_from).mkdir()


def home_for(simulator: Path) -> Path:
    """A TT_METAL_HOME with the simulator's grid. All else in it is a link into the one mended tree."""
    grid = (simulator / "core_descriptor.yaml").read_bytes()
    home = RUNS / hashlib.sha256(grid).hexdigest()[:12] / "home"
    if not home.is_dir():
        home.parent.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=home.parent))
        link_entries(TREE, draft, apart_from="tt_metal")
        link_entries(TREE / "tt_metal", draft / "tt_metal", apart_from="core_descriptors")
        for name in CORE_DESCRIPTORS:
            (draft / "tt_metal/core_descriptors" / name).write_bytes(grid)
        try:
            draft.rename(home)
        except OSError:  # a parallel run was first
            shutil.rmtree(draft)
    return home


def claim_slot(folder: Path) -> tuple[Path, IO[str]]:
    """A folder to build kernels in, and its lock: ttnn rewrites its firmware there whenever it opens a device."""
    for number in itertools.count():
        slot = folder / f"slot{number}"
        slot.mkdir(exist_ok=True)
        lock = (slot / "lock").open("w")
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            lock.close()
        else:
            break
    return slot, lock


def environment_for(simulator: Path, home: Path, slot: Path) -> dict[str, str]:
    defaults = {
        "USER": "user",
        "PYTHONUNBUFFERED": "1",  # a failing simulator ends the program, and would lose what it has printed
        "PYTHONNOUSERSITE": "1",
        "LOGURU_LEVEL": "INFO",
        "TT_METAL_LOGGER_LEVEL": "Error",  # each operation would warn of slow dispatch
        "TT_METAL_RISCV_DEBUG_INFO": "1",  # for the source lines of findings
        "TT_METAL_CACHE": f"{slot}/kernels",
        "TT_METAL_INSPECTOR_LOG_PATH": f"{slot}/inspector",
    }
    if shutil.which("ccache"):
        defaults["TT_METAL_CCACHE_KERNEL_SUPPORT"] = "1"
    fixed = {
        "PATH": f"{BUILD}/ttnn-host/bin:{os.environ.get('PATH', os.defpath)}",
        "TT_METAL_HOME": str(home),
        "TT_METAL_SIMULATOR": str(simulator),
        "TT_METAL_SLOW_DISPATCH_MODE": "1",
        "NNG_SOCKET_NAME": simulator.name,
    }
    return defaults | dict(os.environ) | fixed


def open_log() -> IO[bytes]:
    path = os.environ.get("TILESIM_LOG")
    try:
        return Path(path).open("ab") if path else sys.stderr.buffer
    except OSError as error:
        print(f"scripts/with-ttnn: TILESIM_LOG: cannot write {path}: {error.strerror}", file=sys.stderr)
        sys.exit(BAD_INPUT)


def relay(source: int, log: IO[bytes]) -> None:
    while text := os.read(source, 1 << 16):
        with contextlib.suppress(OSError):  # if nobody read the pipe, the simulator would block on it
            log.write(text)
            log.flush()


def run(command: list[str], environment: dict[str, str]) -> int:
    """The simulator prints through a pipe of ours, which pytest cannot capture, and whose end says that it has left."""
    reader, writer = os.pipe()
    messages = threading.Thread(target=relay, args=(reader, open_log()), daemon=True)
    messages.start()
    log = {"TILESIM_LOG": f"/proc/{os.getpid()}/fd/{writer}"}
    try:
        child = subprocess.Popen(command, env=environment | log, close_fds=False)
    except OSError as error:
        print(f"scripts/with-ttnn: cannot run {command[0]}: {error.strerror}", file=sys.stderr)
        return COMMAND_NOT_RUN
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(number, lambda received, _: child.send_signal(received))
    if in_foreground():  # the terminal sends Ctrl-C to the command itself
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    status = child.wait()
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(number, signal.SIG_DFL)
    os.close(writer)
    messages.join()
    return status if status >= 0 else KILLED_BY_SIGNAL - status


def in_foreground() -> bool:
    group, _session, _terminal, foreground = Path("/proc/self/stat").read_text().rpartition(")")[2].split()[2:6]
    return group == foreground


def main() -> int:
    arguments = parse_arguments()
    options = [f"--{name}={value}" for name in ("chip", "grid", "peer") if (value := vars(arguments)[name]) is not None]
    build_simulator()
    with tempfile.TemporaryDirectory(prefix="tilesim-") as folder:
        simulator = Path(folder)
        set_up(BUILD / "bin/tilesim-socket", "prepare", simulator, *options)
        set_up(ROOT / "scripts/install-vendor", "--host")
        home = home_for(simulator)
        slot, lock = claim_slot(home.parent)
        with lock:
            return run(arguments.command, environment_for(simulator, home, slot))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(KILLED_BY_SIGNAL + signal.SIGINT)
