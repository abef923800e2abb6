"""Users' words in Markdown, YAML and TOML, where they must stay words."""

import json
import re
from collections.abc import Iterable, Sequence


def plain(text: object) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~#]", r"\\\g<0>", " ".join(str(text).split()))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = [
        [f"{cell:,}" if isinstance(cell, int) else plain(cell) for cell in row] for row in (header, *rows)
    ]
    lines = [f"| {' | '.join(row)} |" for row in cells]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]])


def quoted(value: object) -> str:
    """JSON, which is also YAML and, for a string, TOML, once the characters that those refuse are escaped."""
    text = json.dumps(value, ensure_ascii=False)
    return re.sub(r"[\x7f-\x9f\u2028\u2029\ufffe\uffff]", lambda found: rf"\u{ord(found[0]):04x}", text)
