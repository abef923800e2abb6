"""What the reader of context found in some texts, kept so that no text is read twice."""

from typing import NamedTuple

import numpy as np

from annotation.text.context import Passage
from modeling.ml.arrays import Integers


class Outline(NamedTuple):
    """Places in one text, counted in tokens."""

    sentence_starts: Integers
    negations: Integers  # a row for each: the start and end of its cue, and of what it negates


class Contexts:
    """Cached readings of texts' context. A `Passage` is large, so it is kept only when asked for."""

    def __init__(self, *, keep_passages: bool = False) -> None:
        self._keep_passages = keep_passages
        self._passages: dict[str, Passage] = {}
        self._outlines: dict[str, Outline] = {}

    def passage(self, text: str) -> Passage:
        passage = self._passages.get(text) or Passage(text)
        if self._keep_passages:
            self._passages[text] = passage
        return passage

    def outline(self, text: str) -> Outline:
        if text not in self._outlines:
            passage = self.passage(text)
            self._outlines[text] = Outline(
                np.array([sentence.start for sentence in passage.sentences], np.int32),
                np.array(passage.negations(), np.int32).reshape(-1, 4),
            )
        return self._outlines[text]
