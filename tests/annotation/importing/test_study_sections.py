import pytest
from django.core.management import CommandError

from tests.harness.cast import command, run_jobs

NOTES = "id,text\n1,HPI: Confused since noon. PLAN: Admit.\n2,Seen briefly.\n"


def test_reports_are_cut_on_import_and_those_without_the_section_counted(ams, run, served):
    command("sections", "ams", "--choose", "hpi")
    run(ams, NOTES)
    assert served(ams) == ["HPI: Confused since noon.", "Seen briefly."]
    assert ams.study.imports.get().without_sections == 1
    assert "1 of 2 reports have none of the chosen sections" in command("sections", "ams")
    command("sections", "ams", "--whole")
    assert served(ams)[0] == "HPI: Confused since noon. PLAN: Admit."


def test_choosing_on_the_page_cuts_what_is_there(ams, run, served):
    run(ams, NOTES)
    lead = ams.browser(ams.lead)
    lead.post(ams.url("sections/"), {"sections": ["hpi"]})
    run_jobs()
    assert served(ams)[0] == "HPI: Confused since noon."
    assert "Without the chosen sections: 1 of 2" in lead.get(ams.url("sections/")).text


def test_a_new_ams_study_is_offered_the_history_and_previews_the_cut(ams, run, served):
    run(ams, NOTES, "--no-queue")
    lead = ams.browser(ams.lead)
    assert all("?sections=hpi" in lead.get(ams.url(page)).text for page in ("", "imports/", "sections/"))
    page = lead.get(ams.url("sections/?sections=hpi"))
    assert [cut.pieces for cut in page.context["cuts"]] == [
        [("HPI: Confused since noon.", True), ("PLAN: Admit.", False)],
        [("Seen briefly.", False)],
    ]
    assert 'value="hpi" checked' in page.text
    assert served(ams)[0].endswith("Admit.")
    command("sections", "ams", "--choose", "hpi")
    assert "?sections=hpi" not in lead.get(ams.url("imports/")).text
    # The preview starts from the whole text, also once that has been cut.
    assert "Admit." in lead.get(ams.url("sections/?sections=hpi"), headers={"HX-Target": "preview"}).text
    assert lead.get(ams.url("batches/draw/")).context["form"]["with_sections"].value() is True


def test_the_two_counts_of_a_section_agree(ams, run):
    run(ams, 'id,text\n1,"FINDINGS: Mass.\nPRELIMINARY IMPRESSION: Tumor."\n2,FINDINGS/IMPRESSION: Infarct.')
    printed = " ".join(command("sections", "ams", "--choose", "impression").split())
    assert "* impression 2 of 2 sampled" in printed
    assert "0 of 2 reports have none" in printed


def test_an_unknown_section_is_refused(ams):
    with pytest.raises(CommandError, match="The sections are chief_complaint, hpi"):
        command("sections", "ams", "--choose", "story")
