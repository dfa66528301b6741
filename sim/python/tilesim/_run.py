import atexit
import json
import logging
import os
import threading
from collections.abc import Iterable, Mapping
from typing import Any

from . import _core
from ._arrays import from_output
from ._document import JOB_NAME, Document
from .errors import HangError, InputError, KernelError
from .result import Finding, Result

StrPath = str | os.PathLike[str]


class Turns:
    """SystemC has one kernel to a process, so threads take turns."""

    def __init__(self) -> None:
        self.reset()
        os.register_at_fork(after_in_child=self.reset)
        atexit.register(self.end_daemons)

    def reset(self) -> None:
        self.lock = threading.Lock()
        self.exiting = False

    def end_daemons(self) -> None:
        """A daemon thread must not be inside the library when the process unloads it."""
        self.exiting = True
        with self.lock:
            pass

    def poll(self) -> None:
        """The library calls this during a run. Running any Python code also lets signal handlers raise."""
        if self.exiting and threading.current_thread().daemon:
            raise SystemExit


turns = Turns()


def run(
    job: Mapping[str, Any] | StrPath,
    overrides: Mapping[str, Any] | None = None,
    *,
    check: bool = True,
    base: StrPath | None = None,
    out: StrPath | None = None,
    trace: str | Iterable[str] = (),
    peer: StrPath | None = None,
) -> Result:
    """Compiles and runs a job, and compares its outputs with what it expects.

    Args:
        job: A job file, or a dict with the same keys. A NumPy array or a torch tensor may stand for any .npy file.
        overrides: Values by dotted path, as with --set, such as {"buffers.x.input": array}.
        check: Whether to raise KernelError unless the job passes.
        base: The folder that a dict's paths are relative to. The default is the working folder.
        out: A folder for the outputs, report.json and traces. Without it, no file is written.
        trace: The traces to write there: "vcd", "json", "perfetto", "html".
        peer: A libttsim library to run on, in place of tilesim's chip.

    Raises:
        KernelError: A wrong value, an error finding or a hang (HangError).
        InputError: The job or a tensor is at fault, or the kernel does not compile.
        SimulatorError: The kernel needs something that is not modelled (UnmodelledError), or the peer refuses it.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line
    document = Document()
    assignments = [document.assignment(path, value) for path, value in (overrides or {}).items()]
    if formats := trace if isinstance(trace, str) else ",".join(trace):
        assignments.append(document.assignment("trace.formats", formats))
    if isinstance(job, Mapping):
        document.add_job(job)
        job = os.path.join(base or "", JOB_NAME)
    elif base is not None:
        raise InputError("base is for a job in a dict; a job file's paths are relative to that file")

    try:
        with turns.lock:
            turns.poll()
            try:
                report_text, summary, outputs = _core.run(
                    os.fsencode(job), assignments, document.files, _encoded(out), _encoded(peer), turns.poll
                )
            finally:
                warnings = _core.take_warnings()
    except InputError as error:
        raise InputError(_without_made_up_places(str(error))) from None
    for warning in warnings:
        logging.getLogger("tilesim").warning("%s", warning)

    report = json.loads(report_text)
    result = Result(
        status=report["status"],
        cycles=report["cycles"],
        outputs={name: from_output(output) for name, output in outputs.items()},
        findings=[Finding.from_report(entry) for entry in report["findings"]],
        report=report,
        summary=summary,
    )
    if check and not result.passed:
        raise (HangError if result.status == "hang" else KernelError)(result)
    return result


def _encoded(path: StrPath | None) -> bytes | None:
    return None if path is None else os.fsencode(path)


def _without_made_up_places(message: str) -> str:
    """A dict has no lines."""
    return message.replace(f"{JOB_NAME}:1:", f"{JOB_NAME}:")
