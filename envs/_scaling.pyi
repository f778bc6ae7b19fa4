import numpy as np
from numpy.typing import NDArray

def scale(
    raw: NDArray[np.int16], scales: NDArray[np.float32], out: NDArray[np.float32], /
) -> None: ...
