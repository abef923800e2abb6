"""What the learned parts see of a word and its neighbours."""

from functools import lru_cache

from deid import kinds as k
from deid.document import Document

_NAMES = (  # noqa: SIM905
    "ENGLISH COMMON MEDICAL ABBREVIATION EPONYM GIVEN SURNAME FREQUENT CAPITALISED TOWN FUNCTION TITLE "
    "STAFF KIN CREDENTIAL FIELD FACILITY STREET UNIT EPONYM_HEAD TITLE_CASE UPPER LETTER DIGITS NAME_LIKE "
    "UNLISTED"
).split()


@lru_cache(maxsize=20_000)
def _bits(prefix: str, kind: int) -> tuple[str, ...]:
    return tuple(f"{prefix}:{name}" for name in _NAMES if kind & getattr(k, name))


def own_features(doc: Document, i: int, prefix: str = "word") -> list[str]:
    return list(_bits(prefix if doc.is_cased(i) else f"{prefix}/uncased", doc.kinds[i]))


def context_features(doc: Document, first: int, last: int) -> list[str]:
    """Features of the words around a find. Only everyday words are named, so no model learns a name."""
    features = [f"gap before:{_gap(doc.gaps[first])}", f"gap after:{_gap(doc.gaps[last + 1])}"]
    for side, near, far, gap in (
        ("before", first - 1, first - 2, doc.gaps[first]),
        ("after", last + 1, last + 2, doc.gaps[last + 1]),
    ):
        if "\n" in gap or "." in gap:
            continue
        features += _bits(side, doc.kinds[near])
        if doc.has(near, k.ENGLISH | k.FUNCTION):
            features += [f"{side}={doc.keys[near]}", f"{side} ends={doc.keys[near][-2:]}"]
        if doc.has(far, k.COMMON | k.FUNCTION):
            features.append(f"far {side}={doc.keys[far]}")
    return features


def _gap(gap: str) -> str:
    return "line" if "\n" in gap else ascii(gap.strip().lower()[:2])
