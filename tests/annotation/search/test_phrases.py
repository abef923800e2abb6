"""A phrase search finds what reading every text would find, and forgets what is erased."""

import json
import random
from pathlib import Path

import pytest
from django.db import connection

from annotation.core import text_index
from annotation.core.permissions import OPERATOR
from annotation.deid_review.settings import update_deid_settings
from annotation.deid_review.text_versions import refresh_texts
from annotation.formats.record import Record
from annotation.governance.withdrawal import withdraw_patient
from annotation.models import TextVersion
from annotation.search import finding
from annotation.search.filters import Filter
from annotation.synthetic import head_ct_reports
from annotation.text.searching import Phrase
from tests.harness.cast import Cast, run_jobs

TEXTS = [
    "Small pleural effusion.",
    "No pleural effusion or pneumothorax.",
    "Possible pleural effusions.",
    "No change. PLEURAL\nEFFUSION on the right.",
    "Effusion, not pleural.",
    "Subdural haemorrhage with mass-effect and ﬂuid, left/right <b and c> 3.5 mm.",
    "HÉMORRAGIE méningée. Инсульт. Near OR not and " + "x" * 3000,
    "he\u0301morragie",
]


def found(cast, phrase, mention="either"):
    query = {"phrase": phrase, "mention": mention, "limit": 1000}
    return cast.api(cast.lead).get(cast.api_url("reports/"), query).json()["results"]


def test_a_phrase_is_found_by_its_words_and_its_context(db):
    cast = Cast("ams", deidentify=False)
    ids = [report.public_id for report in cast.add_reports(TEXTS)]
    Cast("ams", "other", deidentify=False).add_reports(TEXTS)
    expected = {
        ("pleural effusion", "either"): [0, 1, 3],
        ("pleural effusion*", "either"): [0, 1, 2, 3],
        ("pleural effusion*", "affirmed"): [0, 3],
        ("Pleural Effusion*", "negated"): [1],
        ("pleur* effusion", "affirmed"): [0, 3],
        ('"pleural effusion"', "either"): [0, 1, 3],
        ("“pleural effusion*”", "negated"): [1],
        ("effus", "either"): [],
        ("hemorrhage", "affirmed"): [5],
        ("haem*", "either"): [5],
        ("mass effect", "either"): [5],
        ("fluid", "either"): [5],
        ("right", "either"): [3, 5],
        ("b and c", "either"): [5],
        ("3.5 mm", "either"): [5],
        ("hémorragie", "either"): [6, 7],
        ("инсульт", "either"): [6],
        ("NEAR or NOT", "either"): [6],
        ("x" * 60 + "*", "either"): [6],
        ('a\' OR "1"=1 & !(b):', "either"): [],
    }
    assert {case: [ids.index(row["id"]) for row in found(cast, *case)] for case in expected} == expected
    row = found(cast, "pleural effusion", "affirmed")[1]
    assert row["text"][row["match"]["start"] : row["match"]["end"]] == "PLEURAL\nEFFUSION"
    assert row["excerpt"] == "No change. PLEURAL EFFUSION on the right."


def test_the_index_loses_nothing_that_reading_every_text_finds(db, monkeypatch):
    monkeypatch.setattr(finding, "_COMMON", 1000)
    cast, texts = Cast(deidentify=False), [report.text for report in head_ct_reports(60)]
    reports = cast.add_reports(texts, queue=False)
    for _ in range(60):
        words = random.choice(texts).split()
        start = random.randrange(len(words))
        phrase = " ".join(words[start : start + random.randint(1, 3)]).strip(".,")
        if any(map(str.isalpha, phrase)):
            read = [r.pk for r, text in zip(reports, texts, strict=True) if Phrase(phrase).find(text)]
            assert finding.search(OPERATOR, cast.study, Filter(phrase=phrase)).ids == read != []


def stored():
    if connection.vendor != "sqlite":
        return b""
    database = Path(connection.settings_dict["NAME"])
    return b"".join(path.read_bytes() for path in database.parent.glob(f"{database.name}*")).lower()


@pytest.mark.parametrize("erasure", ["withdrawal", "mend"])
def test_the_index_and_its_pages_forget_erased_words(transactional_db, monkeypatch, erasure):
    monkeypatch.setattr(text_index, "_PAGES_A_STEP", 1)
    cast = Cast("ams")
    for seed in range(3):
        cast.add_reports([report.text for report in head_ct_reports(15, seed=seed)], queue=False)
    # No other word begins as it does, so the index cannot shorten it.
    [report] = cast.add_reports(["Alert. Came with the qwzyxkin from home."], queue=False)
    assert text_index.candidates(["qwzyxkin"]) == [report.pk]
    if erasure == "mend":
        update_deid_settings(actor=OPERATOR, study=cast.study, always=["qwzyxkin"])
        refresh_texts(actor=OPERATOR, study=cast.study)
        run_jobs()
        assert [row["id"] for row in found(cast, "from home")] == [report.public_id]
    else:
        withdraw_patient(actor=OPERATOR, study=cast.study, kind="report", given=report.public_id)
    assert text_index.candidates(["qwzyxkin"]) == []
    assert b"wzyxkin" not in stored()
    assert len(found(cast, "impression")) > 10


def test_only_the_text_that_is_served_is_searched(ams):
    [report] = ams.add_reports([Record("1", "A zebra.")])
    ams.add_reports([Record("1", "A horse.")])
    assert (len(found(ams, "zebra")), len(found(ams, "horse"))) == (0, 1)
    assert text_index.candidates(["zebra"]) == []
    ams.api(ams.lead).post(ams.api_url(f"reports/{report.public_id}/leak/"), {})
    assert found(ams, "horse") == []


def test_an_index_that_is_made_later_has_every_text(ams):
    text_index.stop()
    [report] = ams.add_reports(["A zebra."])
    text_index.start()
    assert text_index.candidates(["zebra"]) == [report.pk]
    TextVersion.objects.filter(report=report).update(text="")
    assert text_index.candidates(["zebra"]) == []


def test_the_trail_records_what_was_shown_but_not_what_was_sought(ams):
    [report] = ams.add_reports(["A zebra."], metadata={"ward": "Larch"})
    for path in ("reports/?", "export.csv?all=true&"):
        reply = ams.api(ams.lead).get(ams.api_url(f"{path}phrase=zebra&metadata_is=ward=Larch"))
        assert report.public_id in reply.getvalue().decode()
    events = ams.study.audit_events
    assert events.get(event="reports.listed").details["reports"] == [report.public_id]
    assert events.get(event="corpus.exported").details["phrase"] is True
    trail = json.dumps(list(events.values_list("details", flat=True)))
    assert "zebra" not in trail
    assert "Larch" not in trail
