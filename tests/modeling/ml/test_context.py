"""The reader of clinical context."""

import random
import subprocess
import sys

import pytest

from annotation.text import tokens
from annotation.text.context import CUE, NEGATED, Passage
from annotation.text.context.phrases import PhraseIndex
from annotation.text.context.words import DATA, words_of
from tests.modeling.ml.sentences import cases


def marked_mention(marked):
    before, inside, after = marked.replace("»", "«").split("«")
    text = before + inside + after
    ends = [token.end() for token in tokens.TOKEN.finditer(text)]
    start, end = (sum(end <= place for end in ends) for place in (len(before), len(before + inside)))
    return Passage(text).mention(start, end)


@pytest.mark.parametrize(("expected", "marked"), cases("context"))
def test_what_is_said_of_a_mention(expected, marked):
    mention = marked_mention(marked)
    assert f"{mention.status} {mention.change}".strip() == expected


@pytest.mark.parametrize(
    ("marked", "section"),
    [
        ("«Blood».", ""),
        ("FINDINGS: Brain: «blood». IMPRESSION: Normal.", "findings"),
        ("FINDINGS: , Normal.,IMPRESSION:  ,«Blood».", "impression"),
        ("Normal.\n\n**Conclusion**\n«Blood»", "impression"),
        ("Normal.\nImpression - «blood»", "impression"),
        ("HISTORY: «Fall».\nFINDINGS: Normal.", "indication"),
        ("HISTORY: «Fall».\nPHYSICAL EXAM: Normal.\nIMPRESSION: Bruise.", "history"),
        ("HPI: Fall. Smoking history: «none».", "hpi"),
    ],
)
def test_a_mention_knows_its_section(marked, section):
    assert marked_mention(marked).section == section


def test_a_cue_within_the_phrase_does_not_deny_it():
    assert [
        each.status
        for each in Passage("No acute disease. Old infarct.").find("no acute disease", "old infarct")
    ] == ["affirmed", "affirmed"]


def test_tokens_are_flagged_with_their_scopes():
    passage = Passage("No infarct in the pons, but blood.")
    assert passage.flags().tolist() == [CUE, NEGATED, 0, 0, NEGATED, 0, 0, 0, 0]
    assert passage.negations() == [(0, 1, 1, 2), (0, 1, 4, 5)]


@pytest.mark.parametrize(
    ("phrase", "text", "found"),
    [
        ("effusion*", "EFFUSIONS and effusion", ["EFFUSIONS", "effusion"]),
        ("effusion", "effusions, pre-effusion", ["effusion"]),
        ("mass effect", "mass-effect, mass\n  effect", ["mass-effect", "mass\n  effect"]),
        ("extra-axial", "extra axial", ["extra axial"]),
        ("hemorrhag*", "Haemorrhagic", ["Haemorrhagic"]),
        ("oedema", "edema", ["edema"]),
        ("acute* infarct*", "acutely infarcted", ["acutely infarcted"]),
        ("Ménière's", "🙂 MÉNIÈRE’S", ["MÉNIÈRE’S"]),
        ("c. diff", "Has C. diff.", ["C. diff"]),
        ("s/p", "S/P", ["S/P"]),
    ],
)
def test_how_a_phrase_matches(phrase, text, found):
    passage = Passage(text)
    assert [text[slice(*passage.characters(each.start, each.end))] for each in passage.find(phrase)] == found


def test_choices_in_shipped_phrases():
    index = PhraseIndex([("no {|new|brand new} bleed{|s}", 1)])
    texts = ["no bleed", "no brand new bleeds", "no brand bleed", "no new new bleed"]
    assert [bool(index.every(words_of(text))) for text in texts] == [True, True, False, False]


def test_an_index_forgets_words_and_still_matches(monkeypatch):
    monkeypatch.setattr("annotation.text.context.phrases._REMEMBERED_STEPS", 20)
    index = PhraseIndex([("a* b", 1)])
    assert len(index.every([word for number in range(500) for word in (f"a{number}", "b")])) == 500
    assert len(index.start) <= 20


def test_any_text_can_be_read():
    pieces = [phrase for joiner in DATA["joiners"].values() for phrase in joiner if "{" not in phrase]
    pieces += [
        "no",
        "not seen",
        "stable",
        "last year",
        "none",
        "free",
        "non",
        "old",
        "findings",
        "history",
        "pmh",
    ]
    pieces += [
        *".:?;|*-\n",
        "\n\n",
        "\n- ",
        "-x",
        "?x",
        "e.g.",
        "blood",
        "\x00",
        "\u2028",
        "é",
        "1.5",
        "[DATE]",
    ] * 3
    chance = random.Random(0)
    for _ in range(1500):
        text = "".join(
            chance.choice(pieces) + chance.choice(["", " ", " "]) for _ in range(chance.randrange(12))
        )
        passage = Passage(text)
        count = len(tokens.split(text))
        assert len(passage.flags()) == count
        assert [place for each in passage.sentences for place in range(each.start, each.end)] == list(
            range(count)
        )
        for place in range(count):
            mention = passage.mention(place, place + 1)
            assert 0 <= mention.first <= place < mention.last <= count


def test_the_work_on_a_sentence_has_a_bound():
    passage = Passage("no blood, " * 5000)
    assert max(each.end - each.start for each in passage.sentences) <= 150
    assert {each.status for each in passage.find("blood")} == {"negated"}


def test_rules_need_neither_django_nor_the_learning_libraries():
    heavy = {"django", "torch", "sklearn", "gensim"}
    code = f"import sys, modeling.ml.untrained; sys.exit(bool({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
