"""Hiding counts so small that they could point at a patient."""

from collections.abc import Sequence

from annotation.writers.documents import Cell

HIDDEN = "hidden"


def hide(counts: Sequence[Sequence[int]], min_cell: int) -> list[list[Cell]]:
    """Hide small counts, and never just one in a row or column, whose total would reveal it."""
    if not counts:
        return []
    height, width = len(counts), len(counts[0])
    lines = [[(row, column) for column in range(width)] for row in range(height)]
    lines += [[(row, column) for row in range(height)] for column in range(width)]
    hidden = {(row, column) for line in lines for row, column in line if 0 < counts[row][column] < min_cell}
    before = 0
    while before < len(hidden):
        before = len(hidden)
        for line in lines:
            shown = [(counts[r][c] == 0, counts[r][c], (r, c)) for r, c in line if (r, c) not in hidden]
            if shown and len(line) - len(shown) == 1:
                hidden.add(min(shown)[2])
    return [
        [HIDDEN if (row, column) in hidden else count for column, count in enumerate(line)]
        for row, line in enumerate(counts)
    ]


def note(rows: Sequence[Sequence[Cell]], min_cell: int) -> list[str]:
    if not any(HIDDEN in row for row in rows):
        return []
    return [f"Counts from 1 to {min_cell - 1} are hidden, with others that would give them away."]
