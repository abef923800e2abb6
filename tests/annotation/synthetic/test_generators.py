import re
from collections import Counter, defaultdict
from itertools import pairwise
from random import Random

import pytest

from annotation.synthetic import SimulatedReader, emergency_notes, head_ct_reports
from annotation.synthetic.grammar import Grammar

# Shin et al. 2017, Table II: reports with label 0, 1 and 2, of 1,400.
PUBLISHED = {
    "severity": (58, 940, 402),
    "bleed": (653, 546, 201),
    "mass_effect": (751, 443, 206),
    "stroke": (1113, 173, 114),
    "hydrocephalus": (1078, 172, 150),
}
both_generators = pytest.mark.parametrize("generate", [head_ct_reports, emergency_notes])


@pytest.fixture(scope="module")
def scans():
    return list(head_ct_reports(4000))


@both_generators
def test_a_seed_fixes_the_stream_whatever_its_length(generate):
    assert list(generate(20, seed=3)) == list(generate(50, seed=3))[:20]
    assert not {r.source_id for r in generate(50, seed=3)} & {r.source_id for r in generate(50, seed=4)}


@both_generators
def test_reports_are_made_on_demand(generate):
    assert next(generate(10**12)).text


@both_generators
def test_texts_are_distinct_and_fully_worded(generate):
    reports = list(generate(2000))
    assert len({r.text for r in reports}) == len({r.source_id for r in reports}) == 2000
    assert [r.text for r in reports if re.search(r"[{}\[\]|]|  |\.\.| [,.]|the the", r.text)] == []


def test_label_shares_are_near_the_published_ones(scans):
    for task, published in PUBLISHED.items():
        counts = Counter(report.labels[task] for report in scans)
        shares = [counts[code] / len(scans) for code in "012"]
        assert shares == pytest.approx([n / 1400 for n in published], abs=0.05), task


def test_a_scan_is_compared_with_the_same_patients_previous_one(scans):
    by_patient = defaultdict(list)
    for report in scans:
        by_patient[report.source_patient].append(report)
    pairs = [pair for series in by_patient.values() for pair in pairwise(series)]
    assert len(pairs) > 1000
    for earlier, later in pairs:
        assert earlier.date < later.date
        assert earlier.patient_name == later.patient_name
        assert re.search(rf"(?i)comparison: .*{earlier.date.day:02}", later.text)
        for task in ("bleed", "mass_effect", "stroke", "hydrocephalus"):
            assert (earlier.labels[task], later.labels[task]) != ("0", "1"), "stable, yet never seen before"


def test_codes_enrich_for_altered_mental_status_without_giving_it_away():
    coded = Counter((note.labels["ams"], len(note.codes) > 1) for note in emergency_notes(2000))
    assert coded["1", True] > 5 * coded["0", True] > 0
    assert coded["1", False] > 0


@both_generators
def test_readers_disagree_more_often_on_hedged_reports(generate):
    first, second = SimulatedReader("first"), SimulatedReader("second")
    disputed = defaultdict(list)
    for report in generate(1500):
        assert first.read(report).keys() == report.labels.keys()
        disputed[bool(report.hedges)].append(first.read(report) != second.read(report))
    plain, hedged = (sum(disputed[key]) / len(disputed[key]) for key in (False, True))
    assert 0 < 2 * plain < hedged < 0.7


def test_a_flawless_reader_gives_the_true_labels(scans):
    reader = SimulatedReader("flawless", slip_rate=0, hedge_rate=0)
    assert all(reader.read(report) == report.labels for report in scans[:500])


def test_grammar_nests_choices_and_fits_articles_and_capitals():
    grammar = Grammar({"finding": ["a {size} mm [[old|new] |]{thing}. no more."], "thing": ["clot"]})
    rng = Random(0)
    assert {grammar.sentences("finding", rng, {"size": "8"}) for _ in range(50)} == {
        "An 8 mm old clot. No more.",
        "An 8 mm new clot. No more.",
        "An 8 mm clot. No more.",
    }
