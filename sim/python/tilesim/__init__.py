"""Runs Tenstorrent compute kernels on a simulated Tensix core. See run()."""

try:
    from ._core import VERSION
except ImportError as error:
    raise ImportError(
        f"tilesim cannot load its simulator: {error}\n"
        "It needs the system libraries and the Python version that it was built with. On Debian or Ubuntu, run:\n"
        "  sudo apt-get install libsystemc-dev libhwy-dev libdw-dev libfmt-dev libspdlog-dev libxxhash-dev"
        " libyaml-cpp-dev libsimdjson-dev libboost-program-options-dev"
    ) from error

from ._run import run
from .errors import Error, HangError, InputError, KernelError, PeerError, SimulatorError, UnmodelledError
from .result import Finding, Result, Source

__version__ = VERSION
__all__ = [
    "Error",
    "Finding",
    "HangError",
    "InputError",
    "KernelError",
    "PeerError",
    "Result",
    "SimulatorError",
    "Source",
    "UnmodelledError",
    "run",
]
