import subprocess
import sys
from itertools import pairwise
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from deid import MODES, TAG_PATTERN, Known, Options, deidentify

HERE = Path(__file__).parent
WORDS = sorted(
    set((HERE / "notes.txt").read_text("utf-8").replace("«", " ").replace("»", " ").replace(":", " ").split())
)
PIECES = st.one_of(
    st.sampled_from(WORDS),
    st.sampled_from(
        ["Dr.", "at", "of", "on", "St.", "MRN", "Name", "Hospital", "[DATE]", "[PHI]", "[", "]", "May"]
    ),
    st.text(max_size=4),
    st.integers(0, 10**7).map(str),
)
GAPS = st.sampled_from([" ", " ", " ", " ", ", ", ": ", ". ", "\n", "-", "/", "'s ", ""])
TEXTS = st.lists(st.tuples(PIECES, GAPS).map("".join), max_size=25).map("".join)


@settings(max_examples=150)
@given(TEXTS, st.sampled_from(MODES), st.booleans())
def test_text_outside_the_spans_is_unchanged(text, mode, crf):
    result = deidentify(text, options=Options(mode=mode, crf=crf), patient_secret=b"secret")
    assert all(one.end <= two.start for one, two in pairwise(result.replacements))
    restored = result.text
    for each in reversed(result.replacements):
        restored = restored[: each.output_start] + text[each.start : each.end] + restored[each.output_end :]
    assert restored == text


@settings(max_examples=150)
@given(TEXTS, st.sampled_from(["tags", "generic"]))
def test_deidentifying_tagged_output_changes_nothing(text, mode):
    options = Options(mode=mode)
    result = deidentify(text, options=options)
    assert deidentify(result.text, options=options).replacements == ()
    assert all(TAG_PATTERN.fullmatch(result.text, r.output_start, r.output_end) for r in result.replacements)


@given(
    st.lists(TEXTS, min_size=4, max_size=4),
    st.lists(st.text("bcdfgqxzéø", min_size=5, max_size=9), min_size=2, max_size=2),
    st.integers(10**8, 10**9).map(str),
    st.sampled_from([str.upper, str.lower, str.title]),
)
def test_no_known_identifier_survives(around, names, number, case):
    text = f"{around[0]} {case(names[1])} {around[1]} {number} {around[2]} {case(names[0])} {around[3]}"
    result = deidentify(text, known=[Known("PATIENT", " ".join(names)), Known("ID", number)])
    assert not any(value in result.text.lower() for value in [*names, number])


def test_importing_loads_no_framework_and_no_word_list():
    script = (
        "import sys, deid; from deid.lexicon import lexicon; assert not lexicon.cache_info().currsize;"
        "deid.deidentify('Dr. Lee', options=deid.Options(mode='surrogates'));"
        "print(sorted({'django', 'torch', 'numpy', 'sklearn', 'faker', 'transformers'} & set(sys.modules)))"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=HERE.parents[1])
    assert (run.stdout, run.stderr) == ("[]\n", "")
