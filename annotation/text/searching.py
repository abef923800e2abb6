"""Finding a phrase in a text: affirmed, negated or either."""

import re
import unicodedata

from annotation.text.context import NEGATED, Passage
from annotation.text.context.phrases import PhraseIndex
from annotation.text.context.words import DATA

# Replaced in this order, in a phrase here and in every text by the database's index.
SPELLINGS: dict[str, str] = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", **DATA["spellings"]}

# The rest of a word, from its first letter that is not ASCII.
_OTHER_LETTERS = re.compile(r"[^\W\x00-\x7f]\w*")
_TERM = re.compile(r"[a-z0-9]+\*?")


def _respelt(text: str) -> str:
    text = text.lower()
    for written, meant in SPELLINGS.items():
        text = text.replace(written, meant)
    return text


class Phrase:
    """It matches as a scheme's phrase does: whole words in any case, and `*` for any ending."""

    def __init__(self, phrase: str, wanted: str = "either") -> None:
        phrase = unicodedata.normalize("NFKC", phrase)
        self._wanted, self._index = wanted, PhraseIndex([(phrase, True)])
        # The index holds only runs of ASCII letters and digits, so that no database's locale can change it.
        pieces = _OTHER_LETTERS.sub("*\0", _respelt(phrase)).split("\0")
        self.terms: list[str] = _TERM.findall(max(pieces, key=len))
        terms = "[^a-z0-9]+".join(self.terms).replace("*", "[a-z0-9]*")
        self._terms = re.compile(terms)

    def may_be_in(self, text: str) -> bool:
        """Whether the text has the phrase's terms in a row. It is far quicker than `find`."""
        return self._terms.search(_respelt(text)) is not None

    def find(self, text: str) -> tuple[int, int] | None:
        """The start and end, in code points, of the first mention of the wanted kind."""
        if not self.may_be_in(text):
            return None
        passage = Passage(text)
        for start, end, _ in self._index.every(passage.words):
            if self._is_wanted(passage, start, end):
                return passage.characters(start, end)
        return None

    def _is_wanted(self, passage: Passage, start: int, end: int) -> bool:
        if self._wanted == "either":
            return True
        mention = passage.mention(start, end)
        return bool(mention.flags & NEGATED) if self._wanted == "negated" else mention.status == "affirmed"
