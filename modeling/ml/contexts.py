"""What the reader of context found in some texts, kept so that no text is read twice."""

from typing import NamedTuple

import numpy as np

from annotation.text.context import Passage
from modeling.ml.arrays import Integers
from modeling.ml.rulebook import Rulebook, Verdict


class Outline(NamedTuple):
    """Places in one text, counted in tokens."""

    sentence_starts: Integers
    negations: Integers  # a row for each: the start and end of its cue, and of what it negates


class Contexts:
    """A text that is outlined is also given to `rulebook`, if there is one, while its parse is at hand.

    No parse is kept, since collecting their many small objects would take a third of the time. For the same
    reason, the rules' verdicts are kept only if their `reasons` will be asked for.
    """

    def __init__(self, rulebook: Rulebook | None = None, *, reasons: bool = True) -> None:
        self._rulebook, self.reasons = rulebook, reasons
        self._outlines: dict[str, Outline] = {}
        self._verdicts: dict[str, dict[str, Verdict]] = {}
        self._labels: dict[str, dict[str, str]] = {}

    def labels(self, rulebook: Rulebook, text: str) -> dict[str, str]:
        return (rulebook is self._rulebook and self._labels.get(text)) or rulebook.labels(text)

    def verdicts(self, rulebook: Rulebook, text: str) -> dict[str, Verdict]:
        return (rulebook is self._rulebook and self._verdicts.get(text)) or rulebook.read(text)

    def outline(self, text: str) -> Outline:
        if text not in self._outlines:
            passage = Passage(text)
            self._outlines[text] = Outline(
                np.array([sentence.start for sentence in passage.sentences], np.int32),
                np.array(passage.negations(), np.int32).reshape(-1, 4),
            )
            if self._rulebook and self.reasons:
                self._verdicts[text] = self._rulebook.read(passage)
            elif self._rulebook:
                self._labels[text] = self._rulebook.labels(passage)
        return self._outlines[text]
