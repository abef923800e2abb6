"""Train the false-alarm filter on synthetic notes, and write it to deid/data.

python -m deid.training.train
"""

import gzip
import json
from collections.abc import Sequence

from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import LinearSVC

from deid.detectors import false_alarms
from deid.document import Document
from deid.engine import apply_rules
from deid.spans import Span
from deid.training.notes import generate_notes

Notes = Sequence[tuple[str, list[Span]]]


def train_filter(notes: Notes) -> dict[str, int]:
    """Weights, in thousandths, that tell the rules' true doubtful finds from their false ones."""
    rows, truths = [], []
    for text, spans in notes:
        doc = Document(text)
        for find in apply_rules(doc):
            if find.doubtful:
                rows.append(dict.fromkeys(sorted(false_alarms.features(doc, find)), 1))
                truths.append(any(span.start < find.end and find.start < span.end for span in spans))
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(rows)
    matrix.indices, matrix.indptr = matrix.indices.astype("int32"), matrix.indptr.astype("int32")
    svm = LinearSVC(C=0.01, class_weight="balanced", fit_intercept=False, random_state=0).fit(matrix, truths)
    weights = zip(vectorizer.feature_names_, svm.coef_[0], strict=True)
    return {name: round(weight * 1000) for name, weight in weights if abs(weight) >= 0.01}


if __name__ == "__main__":
    generated = list(generate_notes(20_000, seed=0))
    content = json.dumps(train_filter(generated)).encode("ascii")
    false_alarms.WEIGHTS_FILE.write_bytes(gzip.compress(content, mtime=0))
