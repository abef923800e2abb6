"""Drop doubtful finds that read as eponyms, brands or typing slips: by their use, then by a linear SVM."""

import gzip
import json
from functools import cache

from deid import kinds as k
from deid.detectors.features import context_features, own_features
from deid.detectors.usage import is_used_as_thing
from deid.document import Document, Find
from deid.lexicon import DATA

WEIGHTS_FILE = DATA / "false_alarms.json.gz"
# Below zero, because a leak costs more than a lost word: a find goes only when the SVM is well against it.
THRESHOLD = -0.5


def features(doc: Document, find: Find) -> set[str]:
    words = doc.covered(find.start, find.end)
    first, last = words[0], words[-1]
    seen = {"bias", f"words={min(len(words), 3)}", *context_features(doc, first, last)}
    seen.update(own_features(doc, first, "first"), own_features(doc, last, "last"))
    for i in words:
        if doc.has(i, k.UNLISTED):
            spelling = f"<{doc.keys[i][:30]}>"
            seen.update(f"letters={spelling[at : at + 3]}" for at in range(len(spelling) - 2))
            seen.add(f"length={min(len(spelling), 14)}")
            if doc.has(i, k.TITLE_CASE) and not doc.words[i][3:].islower():
                seen.add("inner capital")
    return seen


@cache
def _weights() -> dict[str, int]:
    """The filter's weights in thousandths, so that a sum does not depend on its order."""
    weights: dict[str, int] = json.loads(gzip.decompress(WEIGHTS_FILE.read_bytes()))
    return weights


def is_false_alarm(doc: Document, find: Find) -> bool:
    words = doc.covered(find.start, find.end)
    if is_used_as_thing(doc, words[0], words[-1]):
        return True
    weights = _weights()
    return sum(weights.get(name, 0) for name in features(doc, find)) < THRESHOLD * 1000
