"""Plain-text tables."""

from collections.abc import Sequence


def printable(text: str, limit: int = 24) -> str:
    """Keep a user's text from moving the cursor or breaking a table."""
    shown = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text[: limit + 1])
    return shown if len(shown) <= limit else shown[: limit - 3] + "..."


def table(rows: Sequence[Sequence[object]]) -> str:
    cells = [[str(cell) for cell in row] for row in rows]
    used = [column for column in zip(*cells, strict=True) if any(column[1:])]
    padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in used]
    return "\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True))
