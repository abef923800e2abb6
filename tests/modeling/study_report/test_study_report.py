import csv
import io
import json
import re
import zipfile
from base64 import b64decode

import pytest
from django.core.management import CommandError
from hypothesis import given
from hypothesis import strategies as st

from annotation.batches.services import Draw, draw_batch
from annotation.core.permissions import OPERATOR
from annotation.formats.record import Record
from annotation.governance.closing import close_study
from annotation.governance.withdrawal import withdraw_patient
from annotation.importing import undo
from annotation.models import Annotation, Report, Study
from annotation.reading.exclusions import exclude
from modeling.active_learning.services import request_draw
from modeling.cohorts import runs
from modeling.second_looks.services import request_second_looks
from modeling.study_report.characteristics import categories
from modeling.study_report.parts import estimate
from modeling.study_report.services import make_report
from modeling.study_report.small_cells import HIDDEN, hide
from modeling.versions.services import activate
from tests.harness.cast import command, run_jobs
from tests.modeling.prevalence.test_prevalence import Pool


def report_of(cast, *options):
    return json.loads(command("report", cast.study.slug, "--json", *options))


def rows(report, table):
    return report["tables"][table]["rows"]


def test_an_empty_study_gives_a_report_that_claims_nothing(ams, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    close_study(actor=ams.lead, study=ams.study)
    assert command("report", "ams") == "Wrote ams-report.html.\n"
    html = (tmp_path / "ams-report.html").read_text(encoding="utf-8")
    assert "no reports yet" in html
    assert "Helps to answer" not in html
    assert report_of(ams)["methods"] == ""
    for bad, said in (
        ("--output=a.pdf", "print the HTML"),
        ("--min-cell=0", "from 1"),
        ("--metadata=x", "year"),
    ):
        with pytest.raises(CommandError, match=said):
            command("report", "ams", bad)


def test_the_flow_accounts_for_every_row(ams, tmp_path):
    file = tmp_path / "Jane Roe.csv"
    file.write_text("id,text\n" + "".join(f"{n},Alert on day {n}.\n" for n in range(8)) + "8,\n")
    command("import", "ams", file)
    command("import", "ams", file)
    ams.add_reports(2, queue=False)
    done = ams.read(ams.ann).report
    ams.read(ams.bob)
    disputed = ams.read(ams.ann, ams="1").report
    ams.read(ams.bob)
    wrong, gone, *_ = ams.study.reports.exclude(pk__in=[done.pk, disputed.pk]).order_by("pk")
    exclude(actor=ams.lead, study=ams.study, report=wrong, reason="wrong_exam")
    withdraw_patient(actor=ams.lead, study=ams.study, kind="report", given=gone.public_id)
    assert rows(report_of(ams), "flow") == [
        ["Rows read in 2 imports", 18],
        ["Less: skipped: with no text", -2],
        ["Less: already in the study", -8],
        ["Plus: added without a file", 2],
        ["Reports entered the study", 10],
        ["Less: erased when their patient withdrew", -1],
        ["Less: excluded: wrong exam", -1],
        ["Reports in the cohort", 8],
        ["Less: left unassigned", -2],
        ["Taken for labelling", 6],
        ["Less: still being read", -4],
        ["Less: awaiting adjudication", -1],
        ["With final labels", 1],
    ]


def test_the_methods_claim_only_what_was_done(ams):
    first, second = ams.add_reports(2, queue=False)
    ams.import_labels(first, ams="1")
    methods = report_of(ams)["methods"]
    assert "Of 1 final label, 1 was imported as final. [Who made" in methods
    assert "one patient may be in more than one set" in methods
    assert not re.search("without sight|kappa|adjudicator|classifier", methods)

    ams.import_labels(second, ams.ann, ams="1")
    methods = report_of(ams)["methods"]
    assert "cannot vouch for their blinding" in methods
    assert not re.search("without sight|No reader was shown", methods)

    ams.add_reports()
    reading = ams.read(ams.bob)
    assert "first readers answered without sight" in report_of(ams)["methods"]
    Annotation.objects.filter(pk=reading.pk).update(assisted=True)
    Study.objects.update(synthetic=True)
    methods = report_of(ams)["methods"]
    assert "suggestion was on show in 1 reading (50.0%)" in methods
    assert "3 synthetic reports" in methods
    assert "2 readers gave" in methods
    ams.join("simulated-reader", "annotator")
    assert "2 simulated readers" in report_of(ams)["methods"]
    assert not re.search("No reader was shown|board", methods)


def test_subgroups_come_from_the_counted_look_and_the_report_takes_none(lab):
    for number, report in enumerate([*lab.dev_reports, *lab.test_reports]):
        Report.objects.filter(pk=report.pk).update(metadata={"sex": "FM"[number // 2 % 2]})
    lab.train()
    report = report_of(lab)
    assert report["tables"]["model-subgroups"]["title"] == "By subgroup, on validation"
    assert "not scored on the test set" in report["methods"]
    assert not lab.study.looks.exists()

    version = lab.train(test=True)
    report = report_of(lab, "--min-cell=4", f"--model-version={version.number}")
    groups = rows(report, "model-subgroups")
    assert [row[1:3] for row in groups] == [["sex: F", 4], ["sex: M", 4]]
    overall = version.source.scorecards.get(split="test").scores["ams"]["accuracy"]
    assert (groups[0][3] + groups[1][3]) / 2 == pytest.approx(overall)
    assert {"Majority label", "ICD codes"} <= {row[1] for row in rows(report, "models")}
    assert "counted 1 use of the test set" in report["methods"]
    assert "model-subgroups" not in report_of(lab, f"--model-version={version.number}")["tables"]
    assert lab.study.looks.count() == 1


def test_prevalence_is_claimed_only_once_a_sample_corrects_the_count(new_lab):
    pool = Pool(new_lab())
    pool.classify()
    assert "revalence" not in report_of(pool.lab)["methods"]
    pool.label(pool.draw(60))
    report = report_of(pool.lab)
    _, _, raw, *_, value, low, high = rows(report, "prevalence")[1]
    assert (raw, value) == (0.35, round(pool.figures()["prediction_powered"]["value"], 4))
    assert low < 0.25 < high
    assert "corrected by 60 labelled reports of a probability sample." in report["methods"]
    assert "at random (n = 60)" in report["methods"]


def test_second_looks_are_told(lab):
    [wrong] = lab.label(1, "train", relabel=lambda label: "1")
    lab.finish(request_second_looks(actor=lab.lead, study=lab.study, size=1, control_percent=0))
    lab.rule(wrong, ams="0")
    report = report_of(lab)
    assert rows(report, "second-looks") == [["Doubted by a model", 1, 1, 0, 0]]
    assert "for a second look; 1 was changed" in report["methods"]


def test_the_file_stands_alone_and_holds_no_text_name_or_formula(ams):
    def note(number):
        site = "Smallville" if number == 0 else ["=1+1", "<b>North</b>"][number % 2]
        metadata = {"site": site, "comment": f"quokka {number}", "impression": "quokka " * 20}
        return Record(
            f"acc-{number}", f"Quokka bite, {number} days.", f"mrn-{number}", "train", metadata=metadata
        )

    reports = ams.add_reports([note(number) for number in range(14)])
    ams.read(ams.ann, note="quokka")
    ams.read(ams.bob)
    archive = zipfile.ZipFile(io.BytesIO(ams.api(ams.analyst).get(ams.api_url("report.zip")).getvalue()))
    html = archive.read("report.html").decode()
    tables = [archive.read(name) for name in archive.namelist() if name.endswith(".csv")]
    assert [b64decode(data) for data in re.findall('base64,([^"]*)', html)] == tables
    everything = html + b"".join(tables).decode()
    assert not re.search(r"(?i)quokka|Smallville|acc-\d|mrn-|\bbob\b", everything)
    assert not any(report.public_id in everything for report in reports)
    assert not re.search(r'<b>|<script|(src|href)="(?!#|data:)', html)
    cells = [cell for table in tables for row in csv.reader(io.StringIO(table.decode())) for cell in row]
    assert "'=1+1" in cells
    assert not [cell for cell in cells if cell.startswith("=")]
    assert ams.study.audit_events.filter(event="study_report.exported", actor=ams.analyst).count() == 1


def test_small_counts_are_hidden_unless_asked_for(new_lab):
    lab = new_lab()
    lab.label(12, "train")
    lab.label(3, "dev")
    assert "hidden" in make_report(actor=OPERATOR, study=lab.study).as_html().decode()
    assert [row[2:] for row in rows(report_of(lab), "labels")] == [
        [HIDDEN, HIDDEN, 0, 8],
        [HIDDEN, HIDDEN, 0, 7],
    ]
    assert [row[2:] for row in rows(report_of(lab, "--min-cell=1"), "labels")] == [[6, 2, 0, 8], [6, 1, 0, 7]]


@given(st.lists(st.lists(st.integers(0, 12), min_size=3, max_size=3), min_size=2, max_size=5))
def test_no_small_count_is_shown_or_alone_in_its_line(counts):
    shown = hide(counts, 5)
    for line in [*shown, *zip(*shown, strict=True)]:
        assert list(line).count(HIDDEN) != 1
        assert not {1, 2, 3, 4} & set(line)


def test_ages_are_given_by_decade():
    ages = [categories(None, {"Patient_Age": age, "stage": "2"}) for age in ("7", "64.5", "103")]
    assert [each["Patient_Age"] for each in ages] == ["0 to 9", "60 to 69", "90 and over"]
    assert ages[0]["stage"] == "2"
    given = {"PatientAge": "092Y", "AgeAtExam": "92", "AGE": "92", "Agency": "92", "STAGE": "92"}
    assert list(categories(None, given).values()) == [*["90 and over"] * 3, "92", "92"]


def test_the_methods_tell_how_each_draw_was_really_made(new_lab):
    pool = Pool(lab := new_lab())
    lab.finish(request_draw(actor=lab.lead, study=lab.study, size=2, random_percent=0))
    lab.read(lab.ann)
    lab.read(lab.bob)
    pool.draw(3, without_duplicates=True)
    report = report_of(lab)
    assert "to start active learning (n = 2)" in report["methods"]
    assert "least sure" not in report["methods"]
    assert "at random, without near-duplicates (n = 3)" in report["methods"]
    assert "active learning" in report["tables"]["agreement"]["notes"][-1]


def test_the_methods_vouch_for_no_more_of_a_model_than_the_study_knows(new_lab):
    pool = Pool(lab := new_lab())
    version = lab.fill().train()
    pool.label(pool.draw(20))
    pool.classify(version.source)
    methods = report_of(lab)["methods"]
    assert "neither trained nor chosen" in methods
    assert "since been erased" not in methods
    lab.withdraw(lab.train_reports[0])
    assert "since been erased" in report_of(lab)["methods"]
    lab.study.model_versions.update(origin="imported")
    report = report_of(lab)
    assert "neither trained nor chosen" not in report["methods"]
    assert "holds only if v1 was not trained" in report["tables"]["prevalence"]["notes"][-1]


def test_a_withdrawal_from_an_import_that_is_then_undone_is_counted_once(ams, tmp_path):
    file = tmp_path / "notes.csv"
    file.write_text("id,text\n1,Alert.\n2,Drowsy.\n")
    command("import", "ams", file)
    withdraw_patient(actor=ams.lead, study=ams.study, kind="source_id", given="1")
    undo.undo(actor=ams.lead, study=ams.study, import_=ams.study.imports.get())
    run_jobs()
    assert rows(report_of(ams), "flow")[1:4] == [
        ["Less: in imports that were undone", -2],
        ["Reports entered the study", 0],
        ["Reports in the cohort", 0],
    ]


def test_a_column_of_many_values_is_shown_only_when_named(ams):
    names = [*["Quillfeather"] * 20, *(f"Doctor {number}" for number in range(15))]
    ams.add_reports(
        [
            Record(f"n{n}", f"Day {n}.", f"p{n}", "train", metadata={"signed": name, "sex": "F"})
            for n, name in enumerate(names)
        ],
        queue=False,
    )
    report = report_of(ams)
    assert "Quillfeather" not in str(report)
    assert rows(report, "cohort")[-1][:2] == ["sex", "F"]
    assert report["tables"]["cohort"]["notes"][-1].endswith("categories: signed.")
    assert "Quillfeather" in str(report_of(ams, "--metadata=signed"))


def test_prevalence_rests_on_the_model_that_was_named(new_lab):
    pool = Pool(lab := new_lab())
    pool.label(pool.draw(20))
    pool.classify()
    eager = lab.outside("Eager", dict.fromkeys(pool.truth, 1))
    assert rows(report_of(lab, "--model-version", eager.address), "prevalence")[1][2] == 0.35
    pool.classify(eager)
    counted = [
        rows(report_of(lab, "--model-version", source.address), "prevalence")[1][2]
        for source in (pool.source, eager)
    ]
    assert counted == [0.35, 1]


def test_the_page_s_report_and_the_prevalence_page_agree_before_and_after_a_retraining(new_lab):
    lab = new_lab()
    lab.fill()
    first, truth = lab.train(), dict(lab.notes(60, "train"))
    browser = lab.browser(lab.lead)

    def assert_they_agree(estimated):
        page = browser.get(lab.url("cohort/prevalence/")).context
        assert (not page["found"]["reason"]) == estimated
        for model, _ in browser.get(lab.url("report/")).context["form"].fields["model_version"].choices:
            report = (
                browser.post(lab.url("report/"), {"model_version": model, "min_cell": 5}).getvalue().decode()
            )
            assert ("It was not estimated" not in report) == estimated
            if estimated:
                figures = page["found"]["tasks"]["ams"]["labels"]["1"]["labels_only"]
                assert str(estimate(figures, percent=True)) in report
            if estimated and not model:
                assert ("Report the figure from labels alone" in report) == page["mostly_learnt"]

    assert_they_agree(False)
    runs.classify(actor=lab.lead, study=lab.study, source=first.source)
    lab.work()
    for item in draw_batch(actor=lab.lead, study=lab.study, draw=Draw(40)).items.all():
        lab.import_labels(item.report, ams=truth[item.report])
    assert_they_agree(True)
    second = lab.train()
    activate(actor=lab.lead, study=lab.study, source=second.source)
    assert_they_agree(True)
    runs.classify(actor=lab.lead, study=lab.study, source=second.source)
    lab.work()
    first.source.classifications.all().delete()
    assert_they_agree(True)
