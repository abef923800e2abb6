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


def test_an_unknown_section_is_refused(ams):
    with pytest.raises(CommandError, match="The sections are chief_complaint, hpi"):
        command("sections", "ams", "--choose", "story")
