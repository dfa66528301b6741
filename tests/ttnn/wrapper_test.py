"""scripts/with-ttnn as a user meets it, and how the host and the simulator end together."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from host import PATIENCE_SECONDS, WITH_TTNN, Host, HostEndedError, children_of

OWN_KERNEL = Path(__file__).with_name("own_kernel.py")


def with_ttnn(*arguments, **options):
    # As from a user's shell, and not from inside another with-ttnn.
    variables = {name: value for name, value in os.environ.items() if name not in ("TILESIM_LOG", "TT_METAL_CACHE")}
    variables["TILESIM_OUT"] = "."
    return subprocess.run(
        [WITH_TTNN, *arguments], env=variables, capture_output=True, text=True, timeout=PATIENCE_SECONDS, **options
    )


def test_the_command_keeps_its_folder_arguments_streams_and_exit_code(tmp_path):
    result = with_ttnn("sh", "-c", 'pwd; echo "$0"; cat; exit 7', "--grid  *", cwd=tmp_path, input="typed")
    assert (result.returncode, result.stdout) == (7, f"{tmp_path}\n--grid  *\ntyped")


@pytest.mark.parametrize(
    ("arguments", "status", "text"),
    [((), 2, "name a command"), (("--grid", "99x1", "true"), 2, "must be from 1x1"), (("pyhton",), 127, "pyhton")],
)
def test_mistakes_are_named(arguments, status, text):
    result = with_ttnn(*arguments)
    assert result.returncode == status
    assert text in result.stderr


def test_a_kernel_that_hangs_is_reported_and_ends_the_program(chip, tmp_path):
    (tmp_path / "starved.cpp").write_text(
        '#include "dataflow_api.h"\nvoid kernel_main() {\n    cb_wait_front(0, 1);\n}\n'
    )
    result = with_ttnn("--chip", chip, "--grid", "4x3", "python", OWN_KERNEL, "starved.cpp", cwd=tmp_path)
    assert result.returncode == 128 + signal.SIGTERM
    assert "grid 4 3" in result.stdout
    assert "finished" not in result.stdout
    assert "starved.cpp:3" in result.stderr


def descendant(process, generations):
    for _ in range(generations):
        (process,) = children_of(process)
    return int(process)


def test_a_crash_of_the_simulator_ends_the_program(ours):
    ours.run("unary.abs")
    os.kill(descendant(ours.process.pid, 3), signal.SIGKILL)
    with pytest.raises(HostEndedError, match="the simulator ended with status 137"):
        ours.run("unary.abs")


def test_the_simulator_leaves_when_the_program_is_killed(chip, tmp_path):
    with Host(chip, TILESIM_OUT=str(tmp_path)) as host:
        host.run("unary.abs")
        simulator = Path(f"/proc/{descendant(host.process.pid, 3)}/cmdline")
        assert "tilesim-socket" in simulator.read_text()
        os.kill(descendant(host.process.pid, 1), signal.SIGKILL)
        assert host.process.wait(PATIENCE_SECONDS) == 128 + signal.SIGKILL
        assert not simulator.exists()  # the wrapper has waited for it
