"""Verifying the audit trails."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from annotation.audit.chain import Entry, link
from annotation.audit.queries import entries, trail
from annotation.models import AuditChain, AuditEvent, Study

_MOST_FAULTS = 20


class Checkpoint(NamedTuple):
    """A trail's newest event. Stored outside the database, it reveals a trail that was truncated."""

    chain: int
    number: int
    hash: str

    def __str__(self) -> str:
        return f"{self.chain}:{self.number}:{self.hash}"


@dataclass
class TrailCheck:
    # A slug, or None for the installation's trail.
    study: str | None
    events: int = 0
    checkpoint: Checkpoint | None = None
    faults: list[str] = field(default_factory=list)

    def fault(self, sentence: str) -> None:
        if len(self.faults) <= _MOST_FAULTS:
            self.faults.append(sentence if len(self.faults) < _MOST_FAULTS else "There are more faults.")


def checkpoints_in(text: str) -> list[Checkpoint]:
    found = re.findall(r"\b([0-9]{1,18}):([0-9]{1,18}):([0-9a-f]{32})\b", text)
    return [Checkpoint(int(chain), int(number), digest) for chain, number, digest in found]


def newest_checkpoint(study: Study | None) -> Checkpoint | None:
    newest = trail(study).order_by("-number").values_list("number", "hash").first()
    return Checkpoint(study.pk if study else AuditChain.INSTALLATION, *newest) if newest else None


def verify(only: Study | None = None, against: Collection[Checkpoint] = ()) -> Iterator[TrailCheck]:
    """Check the hashes of every audit trail, or of one study's. It is safe while others write."""
    slugs: dict[int, str | None] = {AuditChain.INSTALLATION: None}
    slugs.update(Study.objects.values_list("pk", "slug"))
    chains = {*slugs, *AuditChain.objects.values_list("pk", flat=True), *(point.chain for point in against)}
    for chain in [only.pk] if only else sorted(chains):
        verdict = TrailCheck(slugs.get(chain, f"(study {chain})"))
        _verify_chain(verdict, chain, [point for point in against if point.chain == chain])
        yield verdict


def _verify_chain(verdict: TrailCheck, chain: int, against: list[Checkpoint]) -> None:
    # A study's trail begins with its creation, so it is never empty.
    least = max(_length(chain), chain != AuditChain.INSTALLATION, *(point.number for point in against))
    held = {point.number for point in against}
    last, previous = 0, ""
    for chunk in entries(AuditEvent.objects.filter(study=chain or None)):
        for entry, digest in chunk:
            if entry.number > last + 1:
                verdict.fault(_missing(last + 1, entry.number - 1))
            elif not _holds(chain, previous, entry, digest):
                verdict.fault(f"Event {entry.number:,} is not as it was written.")
            if entry.number in held and any(p.number == entry.number and p.hash != digest for p in against):
                verdict.fault(f"Event {entry.number:,} is not the one in the checkpoint.")
            last, previous = entry.number, digest
        verdict.events += len(chunk)
    if last < least:
        verdict.fault(_missing(last + 1, least))
    elif last > _length(chain):
        verdict.fault("The trail's count of its events has been lowered.")
    if last and not verdict.faults:
        verdict.checkpoint = Checkpoint(chain, last, previous)


def _holds(chain: int, previous: str, entry: Entry, digest: str) -> bool:
    try:
        return link(chain, previous, entry) == digest
    except (TypeError, ValueError):
        # SQLite lets anything be written in any column.
        return False


def _length(chain: int) -> int:
    return AuditChain.objects.filter(pk=chain).values_list("length", flat=True).first() or 0


def _missing(first: int, last: int) -> str:
    return f"Event {first:,} is missing." if first == last else f"Events {first:,} to {last:,} are missing."
