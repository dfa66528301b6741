"""The published measurements, and what the simulator gives for each."""

import json
import re
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import yaml

FOLDER = Path(__file__).resolve().parent


class ProbeError(Exception):
    pass


@dataclass(frozen=True)
class Row:
    """An entry of a rows.yaml. It has either `job` or `left_out`."""

    folder: Path
    id: str
    what: str
    card: float
    unit: str
    source: str
    job: str | None = None
    set: dict[str, object] = field(default_factory=dict)  # overrides of the job, by dotted path
    per: float = 1  # how many of the measured thing the probe's cycles cover
    left_out: str | None = None
    fitted: bool = False  # a parameter or rule rests on this row, so it validates nothing, whatever its number

    @property
    def set_name(self) -> str:
        if self.set.get("chip") == "wormhole":
            return "Wormhole"
        if self.id.startswith("B"):
            return "Blind"
        return "Fitting" if self.fitted or int(self.id[1:3]) % 3 else "Validation"


@dataclass(frozen=True)
class Result:
    row: Row
    model: float

    @property
    def error(self) -> float:
        """In percent of the card's figure."""
        return 100 * (self.model / self.row.card - 1)


def ids_fitted_to() -> set[str]:
    parameters = "".join(file.read_text() for file in FOLDER.parents[1].glob("models/spec/timing/*.inc"))
    return set(re.findall(r"\b[A-Z]\d\d[a-z]?\b", " ".join(re.findall(r'fitted to [^"]*', parameters))))


def read_rows() -> list[Row]:
    rows = [
        Row(folder=file.parent, **entry)
        for file in FOLDER.glob("*/rows.yaml")
        for entry in yaml.safe_load(file.read_text())["rows"]
    ]
    ids = [row.id for row in rows]
    fitted = ids_fitted_to()
    for row in rows:
        if ids.count(row.id) > 1 or (row.job is None) == (row.left_out is None):
            raise ProbeError(f"{row.folder}/rows.yaml: {row.id} needs an id of its own, and either job or left_out")
        if row.id in fitted and row.set_name != "Fitting":
            raise ProbeError(f"a timing parameter is fitted to {row.id}, which is in the set {row.set_name}")
    return sorted(rows, key=lambda row: (not row.id.startswith("S"), row.id))


def measure(row: Row, tilesim: Path, overrides: Sequence[str]) -> Result:
    own = [f"{path}={value if isinstance(value, str) else json.dumps(value)}" for path, value in row.set.items()]
    with tempfile.TemporaryDirectory() as out:
        command = [str(tilesim), "run", str(row.folder / str(row.job)), "--out", out, "--quiet"]
        run = subprocess.run(
            command + [f"--set={each}" for each in [*own, *overrides]], capture_output=True, text=True, check=False
        )
        if run.returncode != 0:
            raise ProbeError(f"{row.id} ended with exit code {run.returncode}:\n{run.stdout}{run.stderr}")
        return Result(row, int(np.load(Path(out) / "elapsed.npy").view(np.uint32)[0, 0]) / row.per)
