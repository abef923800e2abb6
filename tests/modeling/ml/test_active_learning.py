import random

import numpy as np
import pytest

from modeling.ml.active_learning import choose
from modeling.ml.curves import outlook
from modeling.ml.data import Document, Example, Task
from modeling.ml.second_looks import Doubt, rank_labels, with_controls

COMMON, RARE = Task("common", ("0", "1")), Task("rare", ("0", "1"))


def text(number, words=60):
    generator = random.Random(number)
    return " ".join(f"w{generator.randrange(300)}" for _ in range(words))


def documents(count):
    return [Document(text=text(number)) for number in range(count)]


def binary(positive):
    return np.stack([1 - np.array(positive), positive], axis=1)


def test_the_closest_calls_come_first():
    probabilities = {"common": binary([0.01, 0.45, 0.99, 0.52, 0.3, 0.9])}
    assert choose([COMMON], documents(6), probabilities, [], [], 3, seed=0) == [3, 1, 4]


def test_a_rare_label_gets_more_turns_though_its_calls_are_less_close():
    labelled = [Example(text="", labels={"common": str(n % 2), "rare": str(int(n < 5))}) for n in range(100)]
    probabilities = {"common": binary([0.5] * 50 + [0] * 50), "rare": binary([0] * 50 + [0.1] * 50)}
    chosen = choose([COMMON, RARE], documents(100), probabilities, labelled, [], 20, seed=0)
    assert sum(place >= 50 for place in chosen) == 16


def test_a_third_label_gets_its_own_close_calls_and_an_unseen_one_gets_none():
    task = Task("bleed", ("0", "1", "2", "3"))
    labelled = [Example(text="", labels={"bleed": label}) for label in "0" * 50 + "1" * 30 + "2"]
    found = np.array([[0.5, 0.5, 0, 0]] * 10 + [[0.8, 0, 0.2, 0]] * 10)
    assert choose([task], documents(20), {"bleed": found}, labelled, [], 1, seed=0)[0] >= 10


def test_near_copies_of_one_another_and_of_what_readers_have_had_are_passed_over():
    texts = [text(0), text(0) + " addendum", text(1) + " signed", text(2), ""]
    probabilities = {"common": binary([0.5, 0.49, 0.48, 0.1, 0.05])}
    taken = [Document(text=text(1)), Document(text=text(7))]
    chosen = choose([COMMON], [Document(text=t) for t in texts], probabilities, [], taken, 5, seed=0)
    assert chosen == [0, 3, 4]


def test_with_no_model_the_choice_is_by_lot():
    first, again, other = (choose([], documents(50), {}, [], [], 10, seed) for seed in (1, 1, 2))
    assert first == again != other
    assert len(set(first)) == 10


@pytest.mark.parametrize(
    ("low", "high", "cases", "expected"),
    [
        (0.01, 0.2, [50, 3], "climbing"),
        (-0.01, 0.015, [200, 40], "level"),
        (-0.03, 0.06, [200, 40], "unclear"),
        (0, 0, [200, 3], "unclear"),
        (0, 0, [200, 0], "unclear"),
    ],
)
def test_the_outlook_claims_only_what_the_dev_reports_can_show(low, high, cases, expected):
    assert outlook({"value": (low + high) / 2, "low": low, "high": high}, np.array(cases)) == expected


def test_wrong_labels_head_the_ranking_and_a_hardly_seen_label_is_not_judged():
    task = Task("bleed", ("0", "1", "2"))
    labels = {n: str(n % 2) for n in range(80)} | {3: "0", 10: "1", 20: "2"}
    examples = [
        Example(id=str(n), text=f"{text(n, 5)} {['clear', 'fresh blood'][n % 2]}", labels={"bleed": label})
        for n, label in labels.items()
    ]
    ranked = rank_labels([task], examples)
    assert {(doubt.example.id, doubt.predicted) for doubt in ranked[:2]} == {("3", "1"), ("10", "0")}
    assert len(ranked) == 79


def test_a_patients_other_reports_cannot_vouch_for_a_wrong_label():
    examples = [
        Example(text=f"{text(n, 5)} {['clear', 'fresh blood'][n % 2]}", labels={"rare": str(n % 2)})
        for n in range(60)
    ]
    examples += [
        Example(text=f"{text(0, 30)} clear {n}", patient="one", labels={"rare": "1"}) for n in range(5)
    ]
    assert {doubt.example.patient for doubt in rank_labels([RARE], examples)[:5]} == {"one"}


def test_controls_are_scattered_among_suspects_that_keep_their_order():
    ranked = [Doubt(Example(text=""), "rare", "0", number / 100) for number in range(100)]
    chosen = with_controls(ranked, 20, 5, seed=0)
    assert [doubt for doubt, control in chosen if not control] == ranked[:15]
    assert len({doubt.probability for doubt, control in chosen if control and doubt in ranked[15:]}) == 5
    assert not all(control for _, control in chosen[15:])
    assert len(with_controls(ranked[:3], 20, 5, seed=0)) == 3
