from datetime import date

import pytest
from django.core.management import call_command

from annotation.formats.record import Record
from annotation.models import Study
from annotation.studies.queries import text_settings
from deid import Options
from tests.harness.cast import command

SPANISH = "Paciente de 54 años, vista por el Dr. Quiroga el 4 de marzo de 2021. Hemorragia frontal sin edema."
CHOSEN = Options(mode="relative", day_first=True, patterns_only=True)


def served(report):
    return report.text_versions.get(current=True).text


def test_distances_survive_a_second_run_and_a_mend(cast, lead):
    text = "Born 01/02/1990. Worse than on 03/01/2021, says the owl; as on 1 Feb 1990."
    record = Record("r1", text, date=date(2021, 3, 4), identifiers=(("DATE", "1990-02-01"),))
    [report] = cast.add_reports([record])
    lead.configure(mode="relative")
    lead.again()
    assert served(report) == "Born [DATE]. Worse than on [DATE 3 days before], says the owl; as on [DATE]."
    assert lead.compare(report)["spans"][1]["stand_in"] == "[DATE 3 days before]"
    lead.mend(report, remove=["owl"])
    assert (
        served(report) == "Born [DATE]. Worse than on [DATE 3 days before], says the [PATIENT]; as on [DATE]."
    )
    lead.configure(day_first=True)
    lead.again()
    assert "[DATE 60 days before]" in served(report)


def test_every_door_offers_the_choices_when_a_study_is_created(cast):
    command(
        "study", "create", "a", "--scheme", "ams", "--deid-mode", "relative", "--day-first", "--patterns-only"
    )
    chosen = {"mode": "relative", "day_first": True, "patterns_only": True}
    cast.api(cast.lead).post(
        "/api/v1/studies/", {"slug": "b", "scheme": "ams", "deid": chosen}, format="json"
    )
    form = {
        "title": "c",
        "scheme": "ams",
        "readers": 2,
        "dev_percent": 15,
        "test_percent": 15,
        "deidentify": "on",
    }
    cast.browser(cast.lead).post("/new-study/", form | chosen)
    assert [text_settings(Study.objects.get(slug=slug)).options for slug in "abc"] == [CHOSEN] * 3


@pytest.mark.parametrize("flags", [(), ("--dry-run",)])
def test_an_import_counts_the_reports_that_are_not_in_english(cast, tmp_path, capsys, flags):
    path = tmp_path / "reports.csv"
    path.write_text(f'id,text\n1,"{SPANISH}"\n2,No acute hemorrhage.\n', "utf-8")
    call_command("import", cast.study.slug, path, *flags)
    assert "do not seem to be in English: 1 of 2." in capsys.readouterr().err
    if not flags:
        page = cast.browser(cast.lead).get(cast.url(f"imports/{cast.study.imports.get().pk}/"))
        assert "do not seem to be in English: 1 of 2." in page.text


def test_patterns_alone_leave_the_findings_of_another_language(cast, lead):
    [report] = cast.add_reports(
        [Record("r1", f"Ana Ruiz. {SPANISH}", identifiers=(("PATIENT", "RUIZ^ANA"),))]
    )
    lead.configure(patterns_only=True)
    lead.again()
    assert served(report) == (
        "[PATIENT]. Paciente de 54 años, vista por el Dr. [PROVIDER] el [DATE]. Hemorragia frontal sin edema."
    )
