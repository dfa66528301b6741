"""What a run returns. The fields are those of report.json."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from numpy.typing import NDArray


@dataclass(frozen=True)
class Source:
    file: str
    line: int
    function: str | None
    in_kernel: bool


@dataclass(frozen=True)
class Finding:
    """Every occurrence of one rule at one instruction of one thread."""

    rule: str
    severity: Literal["error", "warning"]
    confidence: str
    message: str
    advice: str
    cycle: int
    count: int
    thread: str
    pc: int
    instruction: str
    source: Source | None
    api_call: str | None
    kernel: str | None
    declared: bool
    on: tuple[str, ...] = ()
    """The cores that have it, such as "1-2", with that of the first occurrence first."""

    @classmethod
    def from_report(cls, entry: Mapping[str, Any]) -> "Finding":
        values = {each.name: entry[each.name] for each in fields(cls)}
        values["on"] = tuple(entry["on"])
        if source := entry["source"]:
            values["source"] = Source(*(source[each.name] for each in fields(Source)))
        return cls(**values)


@dataclass(frozen=True, eq=False)
class Result:
    status: Literal["pass", "fail", "hang"]
    cycles: int | None
    """None on a peer."""
    outputs: dict[str, NDArray[Any]] = field(repr=False)
    """By buffer name: float32 for float formats, the format's own type for integers, and uint8 for raw bytes."""
    findings: list[Finding] = field(repr=False)
    report: dict[str, Any] = field(repr=False)
    """What report.json holds."""
    summary: str = field(repr=False)
    """What `tilesim run` prints at the end."""

    @property
    def passed(self) -> bool:
        return self.status == "pass"
