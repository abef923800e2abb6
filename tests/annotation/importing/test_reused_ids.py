"""A second file whose ids are the first one's, because both only number their rows."""

import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from annotation.synthetic import head_ct_reports
from tests.harness.cast import Cast, run_jobs

FIRST = ["No acute bleed.", "Left subdural haematoma.", "Old lacunar infarct."]
SECOND = ["Skull fracture seen.", "Normal study today.", "Large frontal mass."]


def table(texts, prefix=""):
    file = io.StringIO()
    csv.writer(file).writerows([("id", "text"), *((f"{prefix}{n}", text) for n, text in enumerate(texts, 1))])
    return file.getvalue()


@pytest.fixture
def cast(db):
    return Cast("ams", deidentify=False)


def test_unrelated_texts_under_row_numbers_replace_nothing_until_confirmed(cast, run, served):
    run(cast, table(FIRST))
    for options in ([], ["--dry-run"]):
        with pytest.raises(CommandError, match=r"3 of its first 3 reports .* ids of their own.*--id COLUMN"):
            run(cast, table(SECOND), *options)
    assert served(cast) == FIRST
    assert run(cast, table(SECOND), "--site", "South") == {"created": 3}
    assert run(cast, table(SECOND), "--id", "id") == {"updated": 3}
    assert "would replace it as corrections" in run.understood["notes"][0]
    assert run(cast, table(FIRST)) == {"unchanged": 3}


def test_the_page_asks(cast, run, served):
    run(cast, table(FIRST))
    lead = cast.browser(cast.lead)
    file = SimpleUploadedFile("b.csv", table(SECOND).encode())
    sent = lead.post(cast.url("imports/"), {"reports": [file], "destination": "queue"})
    run_jobs()
    assert "If they are corrections, confirm the id column." in lead.get(sent.url, follow=True).text
    assert served(cast) == FIRST


def test_other_ids_get_a_warning(cast, run):
    run(cast, table(FIRST, "A"))
    assert run(cast, table(SECOND, "A")) == {"updated": 3}
    assert "Undoing this import" in run.understood["notes"][0]


def test_reports_of_one_template_are_told_from_their_corrections(cast, run):
    texts = [report.text for report in head_ct_reports(50, seed=1)]
    run(cast, table(texts[:25]))
    with pytest.raises(CommandError, match="quite different text"):
        run(cast, table(texts[25:]))
    corrected = [
        f"{text.replace('left', 'right')}\nAddendum: discussed with the ward." for text in texts[:25]
    ]
    assert (run(cast, table(corrected)), run.understood["notes"]) == ({"updated": 25}, [])


def test_a_few_reports_may_be_rewritten_whole(cast, run):
    run(cast, table(FIRST))
    assert (run(cast, table(SECOND[:2])), run.understood["notes"]) == ({"updated": 2}, [])
