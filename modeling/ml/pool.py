"""Unlabelled reports as the rules label them, from which a model learns before it has many labels."""

import heapq
from collections.abc import Iterable, Iterator, Sequence

from modeling.ml.data import Document, Example
from modeling.ml.rulebook import Rulebook

SIZE = 1000


class Pool:
    """A sample of the corpus, taken as it streams past. The smallest digests are a uniform sample."""

    def __init__(self, rulebook: Rulebook, labelled: Sequence[Example]) -> None:
        self._rulebook = rulebook
        # A labelled patient may be held out to judge the model, which must then know nothing of them.
        self._patients = {example.group for example in labelled}
        self._labelled = {example.digest for example in labelled}
        self._kept: dict[int, Document] = {}

    def sampling(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            if document.group not in self._patients and (digest := document.digest) not in self._labelled:
                self._kept.setdefault(digest, document)
                if len(self._kept) > 2 * SIZE:
                    self._kept = {each: self._kept[each] for each in heapq.nsmallest(SIZE, self._kept)}
            yield document

    def examples(self) -> list[Example]:
        documents = [self._kept[digest] for digest in heapq.nsmallest(SIZE, self._kept)]
        return [
            Example(
                text=document.text,
                patient=document.patient,
                labels={key: verdict.label for key, verdict in self._rulebook.read(document.text).items()},
            )
            for document in documents
        ]
