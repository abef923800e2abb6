from deid.training.notes import generate_notes
from deid.training.train import train_filter


def test_the_filter_trains_from_generated_notes():
    notes = list(generate_notes(300, seed=1))
    assert notes[:3] == list(generate_notes(3, seed=1))

    weights = train_filter(notes)
    assert weights["before=the"] < 0 < weights["first:GIVEN"]
