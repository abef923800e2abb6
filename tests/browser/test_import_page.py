from annotation.formats.record import Record
from tests.harness.cast import Cast, run_jobs

NOTES = (
    "Case;Kin;Seen;Ward;Story\n"
    "1;Tansy;01/02/2024;North;HPI: Confused since noon, says tansy. PLAN: Admit.\n"
    "2;;03/04/2024;South;\n"
)


def test_a_lead_uploads_maps_and_undoes(visit, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    cast = Cast("ams")
    page = visit(cast.lead, cast.url("imports/"))
    page.get_by_label("Files").set_input_files(
        {"name": "ed.csv", "mimeType": "text/csv", "buffer": NOTES.encode()}
    )
    page.get_by_label("Queue them all").check()
    page.get_by_role("button", name="Upload").click()
    page.get_by_text("Waiting for a worker").wait_for()
    run_jobs()

    page.get_by_role("heading", name="Which column is which?").wait_for()
    for column, role in {"Case": "id", "Kin": "PATIENT", "Seen": "date", "Ward": "metadata"}.items():
        page.get_by_label(column, exact=True).select_option(role)
    page.get_by_label("Dates such as").select_option("day-first")
    page.get_by_role("button", name="Import the reports").click()
    page.get_by_text("Waiting for a worker").wait_for()
    run_jobs()

    page.get_by_text("Its text is empty").wait_for()
    assert cast.claim(cast.ann).text_version.text == "HPI: Confused since noon, says [PATIENT]. PLAN: Admit."

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Undo this import").click()
    page.get_by_text("Waiting for a worker").wait_for()
    run_jobs()
    page.get_by_text("This import was undone").wait_for()
    assert not cast.study.reports.exists()


def test_a_lead_answers_a_question_and_checks_labels_before_they_are_stored(visit, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    cast = Cast("ams")
    cast.add_reports([Record("K1", "Alert."), Record("K2", "Drowsy.")])
    content = b"No.,case,user,ams,comment\n1,K2,Dr. Lee,1,\n2,K1,Dr Lee,0,clear\n3,K9,ann,0,\n"
    page = visit(cast.lead, cast.url("imports/labels/"))
    page.get_by_label("File", exact=True).set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": content}
    )

    def press(button):
        page.get_by_role("button", name=button).click()
        page.get_by_text("Waiting for a worker").wait_for()
        run_jobs()

    press("Upload")
    page.get_by_label("Who gave the answers?").select_option("user")
    press("Check again")
    page.get_by_role("heading", name="What was understood").wait_for()
    page.get_by_text(f"Answers to “{cast.study.scheme['ams'].title}” from").wait_for()
    assert not cast.study.annotations.exists()
    press("Import the labels")
    page.get_by_text("The study has no report with its id").wait_for()
    assert [a.annotator.username for a in cast.study.annotations.all()] == ["Dr.-Lee"] * 2
