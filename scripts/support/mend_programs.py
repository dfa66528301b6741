"""Mends the programs below a folder that crash at start, as some in conda-forge's SFPI compiler do.

In those, a read-only segment begins on the last page of the writable one before it, so loading it takes the write
permission from that page. Making it writable too cures them.
"""

import struct
import sys
from itertools import pairwise
from pathlib import Path

ELF_64 = b"\x7fELF\x02"
LOADED = 1
WRITABLE = 2
PAGE_BYTES = 4096
FILE_HEADER = struct.Struct("<32xQ14xHH")  # where the segment table lies, its entry size and its length
SEGMENT = struct.Struct("<II8xQ16xQ")  # kind, flags, address and size in memory
FLAGS_OFFSET = 4


def mend(program: Path) -> None:
    with program.open("r+b") as file:
        head = file.read(PAGE_BYTES)
        if not head.startswith(ELF_64):
            return
        table, step, count = FILE_HEADER.unpack_from(head)
        file.seek(table)
        entries = file.read(step * count)
        segments = [(table + index * step, *SEGMENT.unpack_from(entries, index * step)) for index in range(count)]
        loaded = [(place, *rest) for place, kind, *rest in segments if kind == LOADED]
        for (_, flags_before, start_before, size_before), (place, flags, start, _) in pairwise(loaded):
            if flags_before & WRITABLE and (start_before + size_before - 1) // PAGE_BYTES == start // PAGE_BYTES:
                file.seek(place + FLAGS_OFFSET)
                file.write(struct.pack("<I", flags | WRITABLE))


if __name__ == "__main__":
    for path in Path(sys.argv[1]).rglob("*"):
        if path.is_file():
            mend(path)
