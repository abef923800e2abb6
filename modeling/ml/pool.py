"""Reports that only a machine has labelled, from which a model learns before people have labelled many."""

import heapq
from collections.abc import Iterable, Iterator, Sequence

from modeling.ml.data import Document, Example
from modeling.ml.rulebook import Rulebook

SIZE = 1000


class Pool:
    """The reports that another model has labelled, and a sample of the corpus as the rules label it.

    The sample is taken as the corpus streams past: the smallest digests are a uniform sample.
    """

    def __init__(
        self, rulebook: Rulebook, labelled: Sequence[Example], machine_labels: Sequence[Example] = ()
    ) -> None:
        self._rulebook = rulebook
        # A labelled patient may be held out to judge the model, which must then know nothing of them.
        self._patients = {example.group for example in labelled}
        self._labelled = {example.digest for example in labelled}
        self._kept: dict[int, Document] = {}
        self._given = {example.digest: example for example in machine_labels if self._admits(example)}

    def _admits(self, document: Document) -> bool:
        return document.group not in self._patients and document.digest not in self._labelled

    def sampling(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            if self._admits(document):
                self._kept.setdefault(document.digest, document)
                if len(self._kept) > 2 * SIZE:
                    self._kept = {each: self._kept[each] for each in heapq.nsmallest(SIZE, self._kept)}
            yield document

    def examples(self) -> list[Example]:
        """The machine-labelled examples. The rules label only the tasks that the other model has not."""
        taught = {key for example in self._given.values() for key in example.labels}
        rulebook = self._rulebook.only({task.key for task in self._rulebook.tasks} - taught)
        examples = dict(self._given)
        for digest in heapq.nsmallest(SIZE if rulebook else 0, self._kept):
            document = self._kept[digest]
            labels = rulebook.labels(document.text)
            if digest in examples:
                labels |= examples[digest].labels
            examples[digest] = Example(text=document.text, patient=document.patient, labels=labels)
        return [examples[digest] for digest in sorted(examples)]
