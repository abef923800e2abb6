"""From a lead's own questions to a file that opens in Stata, all in the browser."""

from datetime import date

import pyreadstat
from playwright.sync_api import expect

from annotation import schemes
from annotation.formats.record import Record
from annotation.models import Study
from tests.browser.desk import chosen, notice, press, save
from tests.harness.cast import Cast, state

FINDING = ["Not present", "Present, not new or worse", "New or worse"]


def card(page):
    return page.locator(".question-card").last


def write(page, title, *answers, kind="Choose one"):
    card(page).get_by_label("Kind of answer").select_option(label=kind)
    card(page).get_by_role("textbox", name="Question").focus()
    page.keyboard.type("\n".join([title, *answers]))


def build_the_scheme(page):
    write(page, "Severity of study", "Normal", "Abnormal, nothing acute", "Acute and communicable")
    card(page).get_by_label("The answers are in order").check()
    page.get_by_role("button", name="Add a question").click()
    write(page, "Bleed", *FINDING)
    card(page).get_by_label("The answers are in order").check()
    for title in ("Mass effect", "Stroke", "Hydrocephalus"):
        card(page).get_by_role("button", name="Copy").click()
        page.keyboard.type(title)
    page.get_by_role("button", name="Add a question").click()
    write(page, "Midline shift", kind="A number")
    for field, value in {"Unit": "mm", "Lowest": "0", "Readers agree within": "1"}.items():
        card(page).get_by_label(field).fill(value)
    page.get_by_role("button", name="Add a question").click()
    write(page, "Compartments", "Subdural", "Subarachnoid", "Epidural", kind="Tick all that apply")
    card(page).get_by_label("Ask it").select_option(label="only when “Bleed” is")
    for answer in FINDING[1:]:
        card(page).get_by_role("checkbox", name=answer, exact=True).check()
    card(page).get_by_role("button", name="Move up").click()
    press(page, "Enter", "Enter", "Enter")


def test_a_lead_builds_a_scheme_two_read_a_third_rules_and_stata_has_the_labels(
    transactional_db, visit, tmp_path
):
    cast = Cast(schemes.Scheme([schemes.PLACEHOLDER]), earlier_reports=3)
    page = visit(cast.lead, cast.url("scheme/"))
    build_the_scheme(page)
    expect(page.get_by_role("textbox", name="Column name")).to_have_count(0)
    titles = ["Severity of study", "Bleed", "Compartments", "Mass effect", "Stroke", "Hydrocephalus"]
    preview = page.locator("#preview")
    expect(preview.locator("legend")).to_have_text([*titles, "Midline shift"])
    preview.get_by_role("group", name="Bleed").get_by_text("Not present").click()
    expect(preview.get_by_role("group", name="Compartments")).to_be_hidden()
    page.get_by_role("button", name="Save the questions").click()
    expect(page.get_by_role("status")).to_have_text("The questions are saved.")

    cast.study = Study.objects.get(pk=cast.study.pk)
    cast.add_reports([Record("a", "Thin subdural hematoma.", "p", date=date(2021, 3, 1))], queue=False)
    cast.add_reports(
        [Record("b", "Larger subdural, new subarachnoid blood, 7 mm shift.", "p", date=date(2021, 3, 4))]
    )
    for reader, compartments, shift in ((cast.ann, "12", "7"), (cast.bob, "1", "8")):
        page = visit(reader, cast.url("read/"))
        expect(page.locator("#history")).to_contain_text("3 days before")
        page.keyboard.type(f"22{compartments}\n200{shift}\n")
        expect(notice(page, "done")).to_contain_text("Saved report 1")

    page = visit(cast.judge, cast.url("disputes/next/"))
    expect(page.locator(".question:visible legend")).to_have_text(["Compartments"])
    press(page, "1", "2")
    save(page, "0 disputes to settle")

    page = visit(cast.lead, cast.url("exports/"))
    page.get_by_label("Stata").check()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    frame, about = pyreadstat.read_dta(str(path), apply_value_formats=True)
    [row] = frame.to_dict("records")
    assert (
        row.items()
        >= {
            "severity_of_study": "Acute and communicable",
            "bleed": "New or worse",
            "mass_effect": "New or worse",
            "stroke": "Not present",
            "hydrocephalus": "Not present",
            "compartments_subdural": "Yes",
            "compartments_subarachnoid": "Yes",
            "compartments_epidural": "No",
            "compartments_source": "adjudicated",
            "midline_shift": 7.5,
            "days_since_first": 3,
        }.items()
    )
    assert about.column_names_to_labels["midline_shift"] == "Midline shift (mm)"


def test_a_leak_in_an_earlier_report_hides_that_report_and_keeps_the_answers(transactional_db, visit):
    cast = Cast(earlier_reports=1)
    [earlier] = cast.add_reports(source_patient="p", date=date(2021, 3, 1), queue=False)
    cast.add_reports(source_patient="p", date=date(2021, 3, 4))
    page = visit(cast.ann, cast.url("read/"))
    press(page, "2", "1")
    page.on("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Identifier left in this earlier report").click()
    expect(page.locator("#history")).to_contain_text("no report that is known to be earlier")
    assert (state(earlier), chosen(page)) == ("hidden", "21---")
