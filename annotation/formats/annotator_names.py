"""One name for each reader, however a file spells it."""

import re
import unicodedata
from collections.abc import Iterable

_FINAL = {"", "final", "null", "finallabel", "consensus", "adjudicated", "adjudication", "goldstandard"}
# Between two digits punctuation counts, or reader 1.1 would be reader 11.
_PUNCTUATION = re.compile(r"(?<=\d)([\W_]+)(?=\d)|[\W_]+")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _key(name: str) -> str:
    # A vowel sign is no letter to `re`, but it tells two Hindi or Thai names apart.
    spelled = "".join(f"u{ord(c)}u" if unicodedata.category(c)[0] == "M" else c for c in _folded(name))
    return _PUNCTUATION.sub(lambda match: "." if match[1] else "", spelled) or _folded(name)


class AnnotatorNames:
    """Names that differ in case, punctuation or Unicode form are one. The study's own spelling wins."""

    def __init__(self, known: Iterable[str]) -> None:
        # Two accounts that the study already tells apart stay apart.
        self._accounts = {_folded(name): name for name in known}
        self._by_key = {_key(name): name for name in reversed(self._accounts.values())}
        self._known_keys = frozenset(self._by_key)
        self._seen: dict[str, str] = {}

    def is_known(self, name: str) -> bool:
        return _key(name) in self._known_keys

    def name_of(self, cell: str) -> str:
        """The reader's name, or "" for a final label. A reader's initials may well be NA."""
        if cell not in self._seen:
            name = re.sub(r"^(\d+)\.0$", r"\1", unicodedata.normalize("NFC", cell.strip()))
            if _key(name) in _FINAL and _folded(name) not in self._accounts:
                name = ""
            self._seen[cell] = name and (self._accounts.get(_folded(name)) or self._first_spelling(name))
        return self._seen[cell]

    def _first_spelling(self, name: str) -> str:
        """The reader's name as it was first met, which for "Lee, Ann" may have been "Ann Lee"."""
        keys = _key(name), _key(" ".join(reversed(name.split(",", 1))))
        first = next((self._by_key[key] for key in keys if key in self._by_key), name)
        for key in keys:
            self._by_key.setdefault(key, first)
        return first
