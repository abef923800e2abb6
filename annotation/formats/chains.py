"""Documents that replace or add to one another, as HL7's TXA-13 and FHIR's `relatesTo` link them."""

from typing import NamedTuple

from annotation.formats.errors import BadValue
from annotation.formats.scratch import Scratch

_LONGEST_CHAIN = 500


class DocumentPlace(NamedTuple):
    """The report that a document belongs to. The fields are those of a Record."""

    source_id: str
    is_addendum: bool
    lineage: tuple[str, ...]


class Chains:
    """The links of one import. All are noted before any is followed, since documents come in any order."""

    def __init__(self, scratch: Scratch) -> None:
        self.scratch = scratch

    def link(self, document: str, parent: str, *, is_addendum: bool) -> None:
        if document and parent and document != parent:
            self.scratch.remember("parent", document, value=[parent, is_addendum])

    def place(self, document: str) -> DocumentPlace:
        """Find a document's report: the id of its first version or, for an addendum, of the report it adds
        to.
        """
        chain, addendum_length = [document], 0
        while (link := self.scratch.recall("parent", chain[-1])) and link[0] not in chain:
            if len(chain) == _LONGEST_CHAIN:
                raise BadValue(f"it follows more than {_LONGEST_CHAIN} earlier documents")
            if link[1] and not addendum_length:
                addendum_length = len(chain)
            chain.append(link[0])
        return DocumentPlace(
            chain[-1], bool(addendum_length), tuple(reversed(chain[: addendum_length or None]))
        )
