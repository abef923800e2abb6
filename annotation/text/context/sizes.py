"""Reading a change from two measurements, as in "6 mm, previously 9 mm"."""

import re

_SIZE = re.compile(r"(?<![\d.])(\d{1,3}(?:\.\d{1,2})?)(?: ?x ?\d{1,3}(?:\.\d{1,2})?){0,2} ?(mm|cm|ml|cc)\b")
_MILLIMETRES = {"cm": 10}
_SAME = 0.1  # two readers' measurements differ by about this share


def change_in_size(present: list[str], former: list[str]) -> str:
    """Compare the last size in `present` with the first in `former`. Empty if either has none."""
    now, before = (_SIZE.findall(" ".join(words)) for words in (present, former))
    if not now or not before:
        return ""
    new, old = (float(number) * _MILLIMETRES.get(unit, 1) for number, unit in (now[-1], before[0]))
    if abs(new - old) <= _SAME * old:
        return "stable"
    return "worse" if new > old else "improving"
