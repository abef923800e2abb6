"""Labelling reports by a scheme's phrases and by the starter rules."""

import pytest

from annotation.schemes import BUILT_IN, built_in
from modeling.ml.errors import ModelError
from modeling.ml.rulebook import STARTERS, Rulebook
from tests.modeling.ml.sentences import cases

STARTER_RULES = {name: Rulebook.of(built_in(name).tasks, name) for name in STARTERS}


def task(key="effusion", **phrases):
    return {"key": key, "labels": [{"code": code, "phrases": listed} for code, listed in phrases.items()]}


def labels(rulebook, text):
    return "".join(verdict.label for verdict in rulebook.read(text).values())


@pytest.mark.parametrize(
    ("name", "expected", "text"), [(name, *case) for name in STARTERS for case in cases(name)]
)
def test_starter_rules_follow_their_guideline(name, expected, text):
    assert labels(STARTER_RULES[name], text) == expected


def test_every_built_in_scheme_has_starter_rules_for_every_task():
    for name in BUILT_IN:
        assert [each.key for each in STARTER_RULES[name].tasks] == [
            each["key"] for each in built_in(name).tasks
        ]


def test_starter_rules_apply_only_when_named():
    assert not Rulebook.of(built_in("head-ct").tasks)
    with pytest.raises(ModelError, match="no starter rules"):
        Rulebook.of([], "../cues")


def test_a_task_answers_the_same_without_the_others():
    whole = STARTER_RULES["head-ct"]
    for each in whole.tasks:
        alone = Rulebook.from_json(whole.only([each.key]).to_json())
        for _, text in cases("head-ct"):
            assert labels(alone, text) == whole.read(text)[each.key].label


def test_a_leads_phrases_add_to_the_starter_rules():
    (ams,) = built_in("ams").tasks
    ams["labels"][1]["phrases"] = ["away with the fairies"]
    rulebook = Rulebook.of([ams], "ams")
    assert [labels(rulebook, text) for text in ("Away with the fairies.", "Confused.", "Well.")] == [
        "1",
        "1",
        "0",
    ]


def test_a_task_that_has_lost_a_label_goes_without_starter_rules():
    tasks = built_in("head-ct").tasks
    del tasks[1]["labels"][2]
    assert [each.key for each in Rulebook.of(tasks, "head-ct").tasks] == [
        "severity",
        "mass_effect",
        "stroke",
        "hydrocephalus",
    ]


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Effusion.", "a"),
        ("Chronic effusion, unchanged.", "a"),
        ("Large effusion.", "c"),
        ("Effusion on the left. Large effusion on the right.", "c"),
        ("Effusion. No large effusion.", "a"),
        ("Trace effusion.", "d"),
        *[
            (text, "b")
            for text in ("", "No effusion.", "Possible effusion.", "History of effusion.", "Effusion?")
        ],
        *[
            (text, "b")
            for text in ("The effusion has resolved.", "Her mother had an effusion.", "Indication: effusion")
        ],
    ],
)
def test_the_last_label_with_an_affirmed_phrase_wins_and_else_the_first_without_phrases(text, label):
    rulebook = Rulebook.of([task(a=["effusion"], b=[], c=["large effusion"], d=["trace"], e=[])])
    assert labels(rulebook, text) == label


def test_a_phrase_does_not_match_within_a_longer_one_of_its_task():
    rulebook = Rulebook.of(
        [task(a=[], b=["small effusion"], c=["effusion"]), task("any", n=[], y=["effusion"])]
    )
    assert labels(rulebook, "Small effusion.") == "by"


@pytest.mark.parametrize(
    ("phrase", "text"),
    [
        ("oed*", "Oedema."),
        ("ischae*", "Ischaemia."),
        ("ischa*", "Ischaemic."),
        ("tumou*", "Tumours."),
        ("gre*", "Grey."),
    ],
)
def test_a_stem_may_stop_within_a_british_spelling(phrase, text):
    rulebook = Rulebook.of([task(a=[], b=[phrase])])
    assert [labels(rulebook, each) for each in (text, "Edge of the ischium.")] == ["b", "a"]


def test_the_first_label_is_the_default_if_all_have_phrases():
    assert labels(Rulebook.of([task(a=["ct"], b=["mri"])]), "Ultrasound.") == "a"


def test_matches_say_what_counts_and_why_not():
    text = "FINDINGS: No left effusion. Larger right effusion."
    found = Rulebook.of([task(a=[], b=["effusion"])]).matches(text)["effusion"]
    assert [(text[m.shown_start : m.shown_end], m.label, m.status, m.change, m.section) for m in found] == [
        ("No left effusion", None, "negated", "", "findings"),
        ("Larger right effusion", "b", "affirmed", "worse", "findings"),
    ]


def test_a_hedge_makes_the_verdict_unsure():
    rulebook = Rulebook.of([task(a=[], b=["effusion"])])
    assert [rulebook.read(text)["effusion"].unsure for text in ("Effusion.", "Possible effusion.")] == [
        False,
        True,
    ]


@pytest.mark.parametrize("phrase", ["", "*", "*itis", "eff*sion", "(a+)+$", "{a|b}", "a " * 13, "a" * 101])
def test_a_bad_phrase_is_refused(phrase):
    with pytest.raises(ModelError, match="phrase"):
        Rulebook.of([task(a=[], b=[phrase])])


def test_many_phrases_that_overlap_cost_a_text_no_more_steps_than_a_few():
    phrases = [f"{'a* ' * 11}b{number}" for number in range(1000)]
    rulebook = Rulebook.of([task(a=[], b=phrases)])
    assert labels(rulebook, "aa " * 3000 + "b999") == "b"
    assert rulebook._finder._phrases.remembered < 100


def test_stored_rules_with_a_foreign_label_are_refused():
    stored = Rulebook.of([task(a=[], b=["effusion"])]).to_json()
    stored["defaults"]["effusion"] = "z"
    with pytest.raises(ModelError, match="label"):
        Rulebook.from_json(stored)


def test_the_digest_follows_the_phrases():
    digests = [Rulebook.of([task(a=[], b=[phrase])]).digest for phrase in ("effusion", "effusion", "fluid")]
    assert digests[0] == digests[1] != digests[2]
