"""A stored report as its body and its addenda, each of which a later message may replace or cancel."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from annotation.formats.errors import BadValue
from annotation.formats.record import OriginalContent, Record, Stage

_BETWEEN = "\n\n"


@dataclass(frozen=True, repr=False)
class ReportPart:
    """A report's body or one addendum. A cancelled one stays, empty, so an old file cannot restore it."""

    text: str = ""
    stage: int = Stage.PRELIMINARY
    issued: str = ""
    # The documents that have been this part, oldest first.
    ids: tuple[str, ...] = ()


class Revised(NamedTuple):
    parts: list[ReportPart]
    # The source shows this version to be the newest, so it stands even if the report had its text before.
    is_newest: bool = False


def whole_text(parts: list[ReportPart]) -> str:
    return _BETWEEN.join(part.text for part in parts if part.text)


def _part_of(record: Record) -> ReportPart:
    return ReportPart(record.text, record.stage, record.issued, record.lineage)


def first_parts(record: Record) -> list[ReportPart]:
    """The parts of a new report. If an addendum comes first, the body's place is kept empty."""
    return [ReportPart(), _part_of(record)] if record.is_addendum else [_part_of(record)]


def packed(parts: Sequence[ReportPart]) -> list[Any]:
    """The parts in the form that is stored beside the whole text."""
    return [[len(part.text), int(part.stage), part.issued, list(part.ids)] for part in parts]


def unpacked(original: OriginalContent) -> list[ReportPart]:
    text, parts = original["text"], []
    if "parts" not in original:
        return [ReportPart(text, original.get("stage", Stage.FINAL))]
    for length, stage, issued, ids in original["parts"]:
        parts.append(ReportPart(text[:length], stage, issued, tuple(ids)))
        text = text[length + len(_BETWEEN) :] if length else text
    return parts


def _succeeding(old: ReportPart, record: Record) -> tuple[ReportPart, bool]:
    """The part with the record in its place, and whether the record is shown to be the newer of the two."""
    own = record.lineage[-1:]
    if set(own) & set(old.ids[:-1]):
        raise BadValue("the study already has the document that replaces it")
    new = replace(
        _part_of(record), ids=(*dict.fromkeys(i for i in old.ids + record.lineage if (i,) != own), *own)
    )
    if not record.text:
        return replace(new, issued=max(old.issued, new.issued)), True
    if record.stage == Stage.PRELIMINARY and old.stage != Stage.PRELIMINARY and old.text:
        raise BadValue("it is preliminary, and the study already has the final report")
    if set(old.ids[-1:]) & set(record.lineage[:-1]):
        return new, True
    both_timed = bool(record.issued and old.issued)
    is_later = both_timed and record.issued > old.issued
    if old.ids and not old.text and not is_later:
        raise BadValue("the source has withdrawn it")
    if both_timed and record.issued < old.issued and record.stage <= old.stage:
        raise BadValue("the study already has a later version")
    return new, is_later and record.stage >= old.stage


def _with_addendum(parts: list[ReportPart], record: Record) -> Revised:
    record = replace(record, text=record.text.strip())
    for index, part in enumerate(parts):
        if index and set(part.ids) & set(record.lineage):
            new, is_newest = _succeeding(part, record)
            return Revised([*parts[:index], new, *parts[index + 1 :]], is_newest)
    whole, added = whole_text(parts), _part_of(record)
    if record.text and record.lineage:
        for index, part in enumerate(parts):
            # It may have been added before its id was kept.
            before, found, after = f"{part.text}{_BETWEEN}".partition(f"{_BETWEEN}{record.text}{_BETWEEN}")
            if found and (not index or not part.ids):
                rest = [ReportPart(after.rstrip())] if after.strip() else []
                return Revised(
                    [*parts[:index], replace(part, text=before), added, *rest, *parts[index + 1 :]]
                )
    elif record.text and record.text in whole:
        return Revised(parts)
    if record.text == whole.strip():
        return Revised(parts)
    # Some systems send the whole report again with its addendum.
    if record.text.startswith(f"{whole.strip()}{_BETWEEN}"):
        added = replace(added, text=record.text[len(whole.strip() + _BETWEEN) :])
    elif whole.strip() in record.text:
        return Revised([replace(parts[0], text=record.text, stage=Stage.CORRECTED)])
    body = parts[0] if not record.text else replace(parts[0], text=parts[0].text.rstrip())
    return Revised([body, *parts[1:], added], is_newest=bool(record.lineage))


def revised(parts: list[ReportPart], record: Record) -> Revised:
    """The parts once a record has been taken in. An addendum with no text is one that was cancelled.

    Raises BadValue if the record is out of date.
    """
    if record.is_addendum:
        return _with_addendum(parts, record)
    body, is_newest = _succeeding(parts[0], record)
    if body.text.strip() == parts[0].text.strip():
        return Revised([replace(body, text=parts[0].text), *parts[1:]])
    # An addendum with an id is a document of its own. One without is part of the text that is being replaced.
    kept = [
        part
        for part in parts[1:]
        if (part.ids or not parts[0].text) and not (part.text and part.text in record.text)
    ]
    return Revised([body, *kept], is_newest)
