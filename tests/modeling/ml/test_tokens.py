import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.text import tokens
from modeling.ml.data import Document
from modeling.ml.vocabulary import Vocabulary

SPACES = [chr(code) for code in range(sys.maxunicode) if chr(code).isspace()]


def places_in(text):
    return Vocabulary([]).encode([Document(text=text)], places=True).places[0].tolist()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Seen [DATE] by [PROVIDER_NAME].", ["seen", "[DATE]", "by", "[PROVIDER_NAME]", "."]),
        ("[date] [A1]", ["[", "date", "]", "[", "a1", "]"]),
        ("1.5 cm,T2-weighted", ["1.5", "cm", ",", "t2", "-", "weighted"]),
        ("Me\u0301nie\u0300re\u00a0MÉNIÈRE ﬂair", ["ménière", "ménière", "flair"]),
        (" \r\n", []),
    ],
)
def test_words(text, words):
    assert [tokens.normalise(token) for token in tokens.split(text)] == words


def test_offsets_count_code_points():
    assert places_in("🧠\u3000İ bleed") == [[0, 1], [2, 3], [4, 9]]


@given(st.text(st.characters() | st.sampled_from([*SPACES, *"[A]1.", "\ud800"])))
@settings(derandomize=True, max_examples=100, deadline=None)
def test_tokens_cover_everything_but_space(text):
    written = tokens.split(text)
    assert written == [text[start:end] for start, end in places_in(text)]
    assert "".join(written) == "".join(text.split())


def test_the_modules_for_web_processes_are_light():
    light = ["data", "errors", "presets", "results", "rules", "scoring", "settings"]
    light += ["card", "intervals", "experiments.plan", "experiments.tables"]
    program = (
        f"import sys, {', '.join(f'modeling.ml.{name}' for name in light)}\n"
        "print(sorted({'torch', 'gensim', 'sklearn', 'django'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
