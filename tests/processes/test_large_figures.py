import pytest

from benchmarks.installation import Client, RunningInstallation

pytestmark = pytest.mark.processes


def study_of_many_labels():
    from annotation.accounts.services import create_token
    from annotation.core.permissions import OPERATOR
    from annotation.schemes import Scheme, check_tasks
    from tests.harness.cast import Cast

    labels = [{"code": str(code), "name": f"Label {code}"} for code in range(40)]
    cast = Cast(Scheme(check_tasks([{"key": key, "title": key, "labels": labels} for key in "abc"])))
    cast.add_reports(4)
    for reader in [cast.ann] * 4 + [cast.bob] * 3:
        cast.read(reader)
    return [create_token(actor=OPERATOR, user=user) for user in (cast.lead, cast.bob)]


def test_large_figures_are_exact_and_never_worked_out_in_the_web_process(tmp_path):
    with RunningInstallation(tmp_path) as site:
        lead, bob = (Client(site.port, "own", token) for token in site.call(study_of_many_labels))
        site.serve()
        assert lead.get("agreement/").json["tasks"]["a"]["n"] == 3
        seat = bob.post("next/").json["assignment"]
        bob.post(f"assignments/{seat}/submit/", {"answers": dict.fromkeys("abc", "1")})
        spent = sum(site.web_process().cpu_times()[2:4])
        assert lead.get("agreement/").json["tasks"]["a"]["n"] == 4
        assert spent < (spent := sum(site.web_process().cpu_times()[2:4]))
        assert "Agreement" in lead.get("report.html").text
        assert spent < sum(site.web_process().cpu_times()[2:4])
