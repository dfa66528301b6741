"""Runs clang-tidy on the C++ files given, from the top of the repository.

Most of clang-tidy's time goes into library headers, so the sources of one build target are read as one translation
unit. Sources that do not compile together, say because private names clash, are split until they do.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

ROOT = Path.cwd()
BUILD = ROOT / "build"
THREADS = ("UNPACK", "MATH", "PACK")
# Branches that hold only other threads' work are empty, and so alike.
THREAD_CHECKS = "-bugprone-branch-clone"
RISCV_ONLY = (ROOT / "llk", ROOT / "firmware")


@dataclass
class Unit:
    files: list[Path]
    flags: list[str]
    checks: str = ""


def host_units(files: list[Path]) -> tuple[list[Unit], set[Path]]:
    """Groups the sources that CMake builds by target. A header brings in the sources beside it."""
    folders = {file.parent for file in files if file.suffix == ".h" and not file.with_suffix(".cpp").exists()}
    wanted = {file.with_suffix(".cpp") for file in files}
    units: dict[str, Unit] = defaultdict(lambda: Unit([], []))
    built = set()
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        source = Path(entry["file"]).resolve()
        built.add(source)
        if source not in wanted and source.parent not in folders:
            continue
        words = shlex.split(entry["command"])
        target = words[words.index("-o") + 1].partition(".dir/")[0]
        # Highway includes a vectorised source again for each instruction set, so that one must stand alone.
        unit = units[str(source) if "HWY_TARGET_INCLUDE" in source.read_text() else target]
        unit.files.append(source)
        for previous, word in zip(words, words[1:], strict=False):
            flag = previous + word if previous == "-isystem" else word
            if flag.startswith(("-D", "-I", "-std=", "-isystem/")) and flag not in unit.flags:
                unit.flags.append(flag)
    return list(units.values()), built


def riscv_flags() -> list[str]:
    """The flags of firmware/compile.flags that clang shares with GCC, and the job's include path."""
    gcc = (ROOT / "firmware/compile.flags").read_text().split()
    shared = [flag for flag in gcc if flag.startswith(("-std=", "-mabi=", "-fno-exceptions", "-fno-rtti"))]
    folders = ("scripts/support", "llk", "llk/std", ".", "build/generated/riscv")
    return [
        "--target=riscv32-unknown-elf",
        "-march=rv32im",
        *shared,
        "-isystem/usr/lib/picolibc/riscv64-unknown-elf/include",
        *(f"-I{(ROOT / folder).resolve()}" for folder in folders),
    ]


def riscv_units(sources: list[Path], headers: list[Path]) -> list[Unit]:
    """Data movers stand alone. Kernels and headers are read once for each thread, as the toolchain builds them."""
    movers = [source for source in sources if source.parent == ROOT / "firmware"]
    prelude = ["-include", "tilesim_job.h", "-include", str(ROOT / "firmware/trisc.h")]
    units = [Unit([mover], riscv_flags()) for mover in movers]
    for file in [source for source in sources if source not in movers] + headers:
        threads = THREADS if file.suffix == ".cpp" or "api" in file.parts else threads_of(file)
        units += [Unit([file], [*riscv_flags(), f"-DTRISC_{thread}", *prelude], THREAD_CHECKS) for thread in threads]
    fixed = [unit for unit in units if unit.files[0].name == "reduce.h"]
    units += [replace(unit, flags=[*unit.flags, "-DLLK_FIXED_ROW_REDUCE"]) for unit in fixed]
    return [
        replace(unit, flags=[*unit.flags, "-DARCH_WORMHOLE"]) if is_for_wormhole(unit.files[0].parent) else unit
        for unit in units
    ]


def is_for_wormhole(folder: Path) -> bool:
    jobs = [job.read_text() for job in folder.glob("*.json")]
    return folder.name == "wormhole" or (bool(jobs) and all('"chip": "wormhole"' in job for job in jobs))


def threads_of(header: Path) -> tuple[str, ...]:
    folder = header.parent.name.upper()
    return (folder,) if folder in THREADS else THREADS[:1]


def tidy(unit: Unit) -> str:
    """Returns the complaints, or nothing if there are none."""
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as joined:
        joined.writelines(f'#include "{file}"  // NOLINT(bugprone-suspicious-include)\n' for file in unit.files)
        joined.flush()
        alone = len(unit.files) == 1 and unit.files[0].suffix == ".cpp"
        main = unit.files[0] if alone else joined.name
        options = ["--quiet", f"--config-file={ROOT}/.clang-tidy", f"--checks={unit.checks}"]
        command = ["clang-tidy", *options, str(main), "--", *unit.flags]
        result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if result.returncode == 0:
        return ""
    if len(unit.files) > 1 and "[clang-diagnostic-error]" in result.stdout:
        half = len(unit.files) // 2
        return tidy(replace(unit, files=unit.files[:half])) + tidy(replace(unit, files=unit.files[half:]))
    return result.stdout or f"{unit.files[0]}: clang-tidy failed\n{result.stderr}"


def main() -> int:
    # Code for the vendor's compiler needs its headers and builtins, which clang lacks.
    files = [
        ROOT / name for name in sys.argv[1:] if not any(part.startswith("vendor") for part in Path(name).parts[:-1])
    ]
    units, built = host_units(files)
    sources = [file for file in files if file.suffix == ".cpp" and file not in built]
    headers = [
        file
        for file in files
        if file.suffix == ".h" and ("kernels" in file.parts or any(map(file.is_relative_to, RISCV_ONLY)))
    ]
    units.sort(key=lambda unit: -len(unit.files))
    seen = set()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for complaints in pool.map(tidy, units + riscv_units(sources, headers)):
            if complaints and complaints not in seen:
                seen.add(complaints)
                print(complaints, end="", flush=True)
    return 1 if seen else 0


if __name__ == "__main__":
    sys.exit(main())
