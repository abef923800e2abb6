"""Placing an outside model's quotations in the served text. The model may have read that, or the original."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from annotation.deid_review.text_drafts import TextOrigin
from annotation.formats.predictions import Prediction
from annotation.formats.quotations import Quotation
from annotation.models import TextVersion
from annotation.text.alignment import Alignment, unchanged
from annotation.text.quotations import QuotationFinder, Range


class QuotationPlacer:
    def __init__(self, version: TextVersion, row: Prediction) -> None:
        self.version, self.row, self.served = version, row, QuotationFinder(version.text)

    def placed(self, quotations: Sequence[Quotation]) -> dict[str, Any]:
        """The part of a suggestion that holds them. Words that are not in the report only leave a mark."""
        found = [(self._ranges(quotation), quotation.weight) for quotation in quotations]
        weights = {place: weight for ranges, weight in found for place in ranges}
        evidence: list[dict[str, float]] = []
        for start, end in sorted(weights):
            if evidence and start < evidence[-1]["end"]:
                evidence[-1]["end"] = max(evidence[-1]["end"], end)
            else:
                evidence.append({"start": start, "end": end, "weight": weights[start, end]})
        evidence.sort(key=lambda span: -abs(span["weight"]))
        return {"evidence": evidence, **({} if all(ranges for ranges, _ in found) else {"unquoted": True})}

    def _ranges(self, quotation: Quotation) -> list[Range]:
        start, end = quotation.place or (0, 0)
        words = quotation.words or (self.row.text[start:end] if end <= len(self.row.text) else "")
        if words and self.version.text[start:end] == words:
            return [(start, end)]
        if words:
            return self.served.find(words, start) or self._moved(self._original.find(words, start))
        if self.row.text or start == end:
            return []
        text = self._offsets_text
        if end > len(text):
            return []
        return [(start, end)] if text == self.version.text else self._moved([(start, end)])

    @cached_property
    def _offsets_text(self) -> str:
        """The text that bare offsets count in: the one in which they cut fewer words.

        Failing that, a row with our own id was made from an export, and any other from the original.
        """
        edges = [edge for each in self.row.quotations.values() for one in each for edge in one.place or ()]
        texts = [self.version.text, self._original.text]
        if self.row.report != self.version.report.public_id:
            texts.reverse()
        return min(texts, key=lambda text: sum(_is_misplaced(edge, text) for edge in edges))

    def _moved(self, ranges: Sequence[Range]) -> list[Range]:
        return [moved for place in ranges if (moved := self._alignment.move(*place))]

    @cached_property
    def _origin(self) -> TextOrigin:
        return TextOrigin(self.version)

    @cached_property
    def _original(self) -> QuotationFinder:
        return QuotationFinder(self._origin.text)

    @cached_property
    def _alignment(self) -> Alignment:
        origin, served = self._origin, self.version.text
        return Alignment(origin.text, served, unchanged(origin.text), origin.layout(served, origin.spans))


def _is_misplaced(edge: int, text: str) -> bool:
    return edge > len(text) or (0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum())
