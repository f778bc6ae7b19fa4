from typing import Any

from numpy.typing import NDArray

class Kernel:
    def __init__(self, kind: str, arrays: dict[str, NDArray[Any]]) -> None: ...
    def judge(
        self, raw: Any, size: int, rows: list[int], counts: list[int], actions: list[int]
    ) -> tuple[list[float], bytes]: ...
