"""A conditional random field that tags names, places and organisations from their surroundings.

Its model is that of release 1.0 and is no longer trained. It stays so that `crf=True` keeps working.
"""

import threading
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import Any

from deid import kinds as k
from deid.detectors.clinical import is_clinical_term
from deid.detectors.features import context_features, own_features
from deid.document import Document, Find
from deid.lexicon import DATA
from deid.views import MASK

MODEL_FILE = DATA / "names.crfsuite"
OUTSIDE = "O"
LEAST_PROBABILITY = 0.9
_LONGEST_SENTENCE = 200
# A tagger keeps the sentence that it last read.
_lock = threading.Lock()


def sentences(doc: Document) -> Iterator[range]:
    first = 0
    for i in range(1, doc.count + 1):
        gap = doc.gaps[i]
        is_stop = "." in gap and not doc.kinds[i - 1] & (k.TITLE | k.LETTER)
        if i == doc.count or is_stop or "\n" in gap or MASK in gap or i - first == _LONGEST_SENTENCE:
            yield range(first, i)
            first = i


def features(doc: Document, sentence: range) -> list[list[str]]:
    return [own_features(doc, i) + context_features(doc, i, i) for i in sentence]


@cache
def _tagger() -> Any:
    import pycrfsuite

    tagger = pycrfsuite.Tagger()
    tagger.open(str(MODEL_FILE))
    return tagger


def find_with_crf(doc: Document) -> Iterator[Find]:
    """Find what the rules missed, tagging only sentences with an unclaimed word that could be a name."""
    for sentence in sentences(doc):
        if not any(_could_be_name(doc, i) for i in sentence):
            continue
        with _lock:
            tagger = _tagger()
            labels = tagger.tag(features(doc, sentence))
            sure = {
                i: label
                for at, (i, label) in enumerate(zip(sentence, labels, strict=True))
                if label != OUTSIDE and 1 - tagger.marginal(OUTSIDE, at) >= LEAST_PROBABILITY
            }
        for label, run in groupby(sentence, key=lambda i: sure.get(i) if _could_be_name(doc, i) else None):
            words = list(run)
            if label and not is_clinical_term(doc, words[0], words[-1]):
                yield doc.find(words[0], words[-1], label, doubtful=True)


def _could_be_name(doc: Document, i: int) -> bool:
    kind = doc.kinds[i]
    is_listed = kind & (k.LISTED_NAME | k.TOWN) and kind & k.CAPITAL and not kind & (k.FUNCTION | k.HARMLESS)
    return bool(kind & k.STRANGE or is_listed) and not doc.claimed[i]
