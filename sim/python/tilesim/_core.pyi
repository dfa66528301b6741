from collections.abc import Callable

VERSION: str
MAX_ELEMENTS: int

class Tensor:
    """Its buffer has a cell of 32 bits for each value: a float, or an integer in two's complement."""

    @property
    def shape(self) -> list[int]: ...
    @property
    def dtype(self) -> str: ...
    def __buffer__(self, flags: int, /) -> memoryview: ...

def run(
    file: bytes,
    overrides: list[bytes],
    memory: dict[str, tuple[bytes, memoryview]],
    folder: bytes | None,
    peer: bytes | None,
    poll: Callable[[], None],
    /,
) -> tuple[str, str, dict[str, Tensor | bytes]]: ...
def take_warnings() -> list[str]: ...
