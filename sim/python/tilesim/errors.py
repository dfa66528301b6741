"""Each class says whose fault it is, as the command's exit codes do."""

from .result import Result


class Error(Exception):
    """The base of tilesim's exceptions."""


class KernelError(Error):
    """The kernel gave a wrong value or an error finding, or hung. `result` holds what the run produced."""

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.result = result

    def __str__(self) -> str:
        return "the kernel failed\n" + self.result.summary.rstrip()


class HangError(KernelError):
    """The kernel deadlocked or reached its cycle limit."""


class InputError(Error, ValueError):
    """The job, a tensor or the installation is at fault, or the kernel does not compile."""


class SimulatorError(Error):
    """The simulator is at fault."""


class UnmodelledError(SimulatorError):
    """The kernel needs something that is not modelled."""


class PeerError(SimulatorError):
    """The peer refused the kernel, crashed or stopped answering."""
