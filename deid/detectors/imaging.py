"""Recognise the sentences of an imaging report that describe technique or findings.

They are full of makers, sequences and eponyms that no list holds, and seldom name a person or a place.
"""

from deid import kinds as k
from deid.document import Document
from deid.lexicon import cues
from deid.views import MASK

_REACH = 14  # words, each way
# A whole text is an imaging report when it has this share of imaging words, and this many.
_REPORT_SHARE, _REPORT_WORDS = 0.07, 3
_PEOPLE = k.TITLE | k.STAFF | k.KIN


def describes_images(doc: Document, first: int, last: int) -> bool:
    """Whether the sentence around these words is about images, and mentions nobody."""
    if not doc.share_of(k.IMAGING):
        return False
    around = [*_neighbours(doc, first, -1), *_neighbours(doc, last, 1)]
    if any(_mentions_person(doc, i) for i in around):
        return False
    imaging = sum(doc.has(i, k.IMAGING) for i in around)
    if imaging >= 2:
        return True
    is_clinical = imaging or any(
        doc.kinds[i] & (k.MEDICAL | k.FIELD | k.FUNCTION) == k.MEDICAL for i in around
    )
    return bool(is_clinical) and doc.share_of(k.IMAGING) >= max(_REPORT_SHARE, _REPORT_WORDS / doc.count)


def _mentions_person(doc: Document, i: int) -> bool:
    key = doc.keys[i]
    if doc.has(i, _PEOPLE):
        return key not in (
            "mr",
            "ms",
            "patient",
            "pt",
            "child",
            "infant",
            "daughter",
            "parent",
            "twin",
            "tech",
        )
    return key in cues("personal_words")


def _neighbours(doc: Document, start: int, step: int) -> list[int]:
    """The other words of the sentence or the header field, on one side."""
    words = []
    for i in range(start + step, start + step * _REACH, step):
        gap = doc.gaps[max(i, i - step)]
        is_stop = "." in gap and gap != "." and not doc.has(min(i, i - step), k.LETTER)
        is_wrapped = gap.strip(" \r") == "\n" and doc.has(max(i, i - step), k.LOWER)
        is_break = not is_wrapped and any(mark in gap for mark in ("\n", "\t", "|", "  ", MASK))
        if not 0 <= i < doc.count or is_stop or is_break:
            break
        words.append(i)
    return words
