"""Installs each package outside the checkout, and reproduces the row-reduce bug from it: scripts/test --packages"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
JOB = "share/tilesim/examples/row-reduce/job.json"
FROM_PYTHON = """
import sys, numpy, tilesim
assert tilesim.__file__.startswith(sys.argv[2]), tilesim.__file__
ramp = numpy.arange(32.0).repeat(32).reshape(32, 32)
arrays = {"buffers.x.input": ramp, "buffers.out.expect": ramp}
broken = tilesim.run(sys.argv[1], arrays, check=False)
assert "TEN-4245" in [finding.rule for finding in broken.findings] and not broken.outputs["out"].any()
"""
WITH_ADDED_TYPES = """
import sys, ml_dtypes, numpy, tilesim
values = numpy.arange(8).repeat(128).reshape(32, 32)
for dtype in (ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2):
    arrays = {"buffers.x.input": values.T.astype(dtype).T, "buffers.out.expect": values}
    tilesim.run(sys.argv[1], arrays | {"compute.defines.LLK_FIXED_ROW_REDUCE": 1})
"""


@pytest.fixture(autouse=True)
def away_from_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("PYTHONPATH", "TILESIM_DATA_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TILESIM_CACHE_DIR", str(tmp_path / "cache"))


def call(*command, status=0, **variables):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    result = subprocess.run(command, env=os.environ | variables, **options)
    assert result.returncode == status, result.stdout
    return result.stdout


def reproduce(prefix, python, **variables):
    call(prefix / "bin/tilesim", "run", prefix / JOB, status=1)
    findings = json.loads(Path("out/report.json").read_text())["findings"]
    assert {finding["source"]["line"] for finding in findings if finding["rule"] == "TEN-4245"} == {24}
    call(python, "-B", "-c", FROM_PYTHON, prefix / JOB, prefix, **variables)

    # The kernel cache lists every file that the compiler read.
    read = {name for entry in Path("cache").glob("*.json") for name in json.loads(entry.read_text())["files"]}
    assert f"{prefix}/share/tilesim/llk/api/compute/reduce.h" in read
    assert [name for name in read if name.startswith(f"{ROOT}/")] == []


def test_an_installed_tree_moves_and_serves_a_cmake_project(tmp_path):
    call("cmake", "--install", BUILD, "--prefix", tmp_path / "first")
    prefix = (tmp_path / "first").rename(tmp_path / "moved here")
    reproduce(prefix, sys.executable, PYTHONPATH=str(prefix / "lib/python3/dist-packages"))

    card = prefix / "lib/tilesim/blackhole/libtilesim_blackhole.so"
    assert card.with_name("soc_descriptor.yaml").exists()
    call(prefix / "bin/tilesim", "run", prefix / "share/tilesim/examples/copy/job.json", "--peer", card)

    shutil.copytree(Path(__file__).with_name("consumer"), "consumer")
    os.rename("consumer/CMakeLists.txt.in", "consumer/CMakeLists.txt")  # this project's build must not pick it up
    settings = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DEXAMPLES={prefix}/share/tilesim/examples"]
    call("cmake", "-S", "consumer", "-B", "built", "-G", "Ninja", *settings)
    call("cmake", "--build", "built")
    assert "TEN-4245 at line 24" in call("built/consumer", prefix / JOB)
    assert "refused: absent.json" in call("built/consumer", "absent.json")
    assert "out of 2" in call("ctest", "--test-dir", "built", "--output-on-failure")

    assert "install gcc-riscv64-unknown-elf" in call(prefix / "bin/tilesim", "run", prefix / JOB, status=2, PATH="")
    alone = shutil.copy(prefix / "bin/tilesim", tmp_path)
    assert "set TILESIM_DATA_DIR" in call(alone, "run", prefix / JOB, status=2)
    assert "TEN-4245" in call(alone, "run", prefix / JOB, status=1, TILESIM_DATA_DIR=str(prefix / "share/tilesim"))


def test_the_deb(tmp_path):
    call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    (deb,) = tmp_path.glob("*.deb")
    depends = call("dpkg-deb", "--field", deb, "Depends")
    for name in ("gcc-riscv64-unknown-elf", "picolibc-riscv64-unknown-elf", "libsystemc", "libhwy", "python3-numpy"):
        assert name in depends
    assert "gtest" not in depends

    if os.geteuid() != 0 or Path("/usr/bin/tilesim").exists():  # an installed tilesim is not ours to replace
        call("dpkg-deb", "--extract", deb, tmp_path)
        reproduce(tmp_path / "usr", sys.executable, PYTHONPATH=str(tmp_path / "usr/lib/python3/dist-packages"))
        return
    apt = ["apt-get", "--yes", "--no-install-recommends", "-o", "DPkg::Lock::Timeout=300"]
    call(*apt, "install", deb)
    try:
        reproduce(Path("/usr"), sys.executable)
        call(sys.executable, "-c", "import tilesim", PYTHONDONTWRITEBYTECODE="")
    finally:
        call(*apt, "purge", "tilesim")
    assert not Path("/usr/lib/python3/dist-packages/tilesim").exists()


def copy_of_the_sources(folder):
    shutil.copytree(ROOT, folder, ignore=lambda at, _: [".git", "build", "out", "tests"] if Path(at) == ROOT else [])
    return folder


def pip(venv, action, *arguments):
    """Builds as build/ was built, so that the compiler cache has the objects, and with GoogleTest out of reach."""
    cache = (BUILD / "CMakeCache.txt").read_text()
    compiler = cache.partition("\nCMAKE_CXX_COMPILER:")[2].partition("=")[2].partition("\n")[0]
    settings = {"SKBUILD_BUILD_DIR": "build", "CMAKE_ARGS": "-DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON", "CXX": compiler}
    call(venv / "bin/pip", action, *arguments, **settings)


def test_the_wheel(tmp_path):
    venv = tmp_path / "venv"
    call(sys.executable, "-m", "venv", "--system-site-packages", venv)
    pip(venv, "wheel", "--no-deps", copy_of_the_sources(tmp_path / "sources"))
    shutil.rmtree(tmp_path / "sources")
    pip(venv, "install", "--no-index", "--ignore-installed", "--no-deps", *tmp_path.glob("*.whl"))
    reproduce(venv, venv / "bin/python")

    (module,) = venv.glob("lib/*/site-packages/tilesim/_core*.so")
    assert module.with_name("py.typed").exists()
    module.write_bytes(module.read_bytes().replace(b"libsystemc", b"libmissing"))
    assert "apt-get install libsystemc" in call(venv / "bin/python", "-c", "import tilesim", status=1)


def test_a_git_url(tmp_path):
    git = ["git", "-C", copy_of_the_sources(tmp_path / "sources"), "-c", "user.name=test", "-c", "user.email=test"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--no-verify", "--message", "Sources"]):
        call(*git, *step)
    venv = tmp_path / "venv"
    call(sys.executable, "-m", "venv", venv)
    pip(venv, "install", f"git+file://{tmp_path}/sources", "ml_dtypes")
    shutil.rmtree(tmp_path / "sources")
    reproduce(venv, venv / "bin/python")

    # This environment has the newest NumPy, and the types that JAX adds to it.
    call(venv / "bin/python", "-c", WITH_ADDED_TYPES, venv / JOB)


def test_missing_libraries_are_named_together():
    hidden = ["-DCMAKE_DISABLE_FIND_PACKAGE_spdlog=ON", "-DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON"]
    said = call("cmake", "-S", ROOT, "-B", "built", "-G", "Ninja", *hidden, status=1, PKG_CONFIG_LIBDIR="/nowhere")
    assert "install libspdlog-dev libhwy-dev libelf-dev libdw-dev libsystemc-dev libxxhash-dev libyaml-cpp-dev" in said
