"""Turns a job's Python values into JSON text, with its arrays as files in memory."""

import json
import math
import os
from collections.abc import Mapping, Sequence
from typing import Any

from ._arrays import as_npy, to_numpy
from .errors import InputError

JOB_NAME = "<job>"
DEEPEST = 64  # far past the reader's limit; it ends the walk of a dict that holds itself


class Document:
    def __init__(self) -> None:
        self.files: dict[str, tuple[bytes, memoryview]] = {}
        self._names: dict[int, tuple[str, object]] = {}  # by id, which stays unique while the object is held

    def add_job(self, job: Mapping[str, Any]) -> None:
        self.files[JOB_NAME] = b"", memoryview(json.dumps(self._plain(job, ())).encode())

    def assignment(self, path: str, value: object) -> bytes:
        """The argument of --set."""
        plain = self._plain(value, (path,))
        return os.fsencode(f"{path}={plain if isinstance(plain, str) else json.dumps(plain)}")

    def _plain(self, value: object, path: tuple[str, ...]) -> object:
        if len(path) > DEEPEST:
            raise InputError(f"{JOB_NAME}: {path[0]}: values are nested more than {DEEPEST} deep")
        if value is None or isinstance(value, str | int):
            return value
        if isinstance(value, float):
            return value if math.isfinite(value) else str(value)
        if isinstance(value, os.PathLike):
            return os.fsdecode(value)
        if isinstance(value, Mapping):
            return {f"{key}": self._plain(member, (*path, f"{key}")) for key, member in value.items()}
        if isinstance(value, bytes | bytearray | memoryview):
            return self._add_file("bytes", value, (b"", memoryview(bytes(value))))
        if isinstance(value, Sequence):
            return [self._plain(item, (*path, str(index))) for index, item in enumerate(value)]
        if hasattr(value, "__array__"):
            return self._array(value, path)
        raise InputError(f"{JOB_NAME}: {'.'.join(path)}: a job cannot hold a value of the type {type(value).__name__}")

    def _array(self, value: object, path: tuple[str, ...]) -> object:
        if id(value) in self._names:
            return self._names[id(value)][0]
        array = to_numpy(value)
        if array.ndim > 0:
            return self._add_file("array", value, as_npy(array))
        return self._plain(float(array) if array.dtype.kind == "f" else array.item(), path)

    def _add_file(self, kind: str, value: object, contents: tuple[bytes, memoryview]) -> str:
        name = f"<{kind} {len(self.files) + 1}>"
        self.files[name] = contents
        self._names[id(value)] = name, value
        return name
