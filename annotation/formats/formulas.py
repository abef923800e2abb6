"""Keeping a CSV cell from running as a formula, in a way that can be undone exactly."""

import re

# Spreadsheets skip leading space, and some take the full-width signs for the plain ones. A cell that looks
# guarded already is guarded again, so that `unguard` need not guess. A negative number is left a number.
_RISKY = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20])")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:\.[0-9]+)?")


def _is_risky(cell: str) -> bool:
    return bool(_RISKY.match(cell)) and not _NEGATIVE_NUMBER.fullmatch(cell)


def guard(cell: str) -> str:
    return f"'{cell}" if _is_risky(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _is_risky(cell[1:]) else cell
