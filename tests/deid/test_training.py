import pycrfsuite

from deid.detectors import crf
from deid.document import Document
from deid.training.notes import generate_notes
from deid.training.train import train_crf, train_filter


def test_both_learned_parts_train_from_generated_notes(tmp_path):
    notes = list(generate_notes(300, seed=1))
    assert notes[:3] == list(generate_notes(3, seed=1))

    weights = train_filter(notes)
    assert weights["before=the"] < 0 < weights["first:GIVEN"]

    train_crf(notes[:100], str(tmp_path / "model"))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(tmp_path / "model"))
    assert tagger.tag(crf.features(Document("We met Maria Lopez today"), range(5))) == [
        "O",
        "O",
        "NAME",
        "NAME",
        "O",
    ]
