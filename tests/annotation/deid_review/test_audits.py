import numpy as np
import pytest
from scipy.stats import binomtest

from annotation.stats.deid_audit import clustered_share

TEXTS = ["The night owl came on 03/04/2021.", "Seen 05/06/2021.", "Protocol 07/08/2021 is normal.", "Normal."]


def test_an_audit_scores_the_deidentifier_and_mends_as_it_goes(cast, lead):
    leaking, clean, overdone, plain = cast.add_reports(TEXTS)
    audit = lead.post("audits/", size=10).json()
    assert (audit["size"], audit["recall"]["reason"]) == (4, "No report has been checked yet.")

    lead.mend(leaking, ["night owl"], audit=audit["id"])
    lead.mend(overdone, restore=["07/08/2021"], audit=audit["id"])
    lead.mend(clean, audit=audit["id"])
    assert lead.get(f"audits/{audit['id']}/")["next"] == plain.public_id
    lead.mend(plain, audit=audit["id"])

    audit = lead.get(f"audits/{audit['id']}/")
    figures = [(audit[name]["value"], audit[name]["n"]) for name in ("recall", "precision", "leak_rate")]
    assert figures == [(6 / 8, 8), (6 / 9, 9), (1 / 4, 4)]
    assert {kind: share["value"] for kind, share in audit["recall_by_class"].items()} == {
        "DATE": 1,
        "PATIENT": 0,
    }
    assert audit["next"] is None
    assert lead.compare(leaking)["served"] == "The [PATIENT] came on [DATE]."
    assert clean.text_versions.count() == 1


@pytest.mark.parametrize("help_given", ["a mend before the draw", "a new term after it"])
def test_help_from_the_lead_does_not_flatter_the_result(cast, lead, help_given):
    [report] = cast.add_reports(TEXTS[:1])
    lead.hears_of_leak(report, cast.judge)
    if help_given == "a mend before the draw":
        lead.mend(report, ["night owl"])
    number = lead.post("audits/").json()["id"]
    lead.configure(always=["night owl"])
    lead.again()
    lead.mend(report, audit=number)
    assert lead.get(f"audits/{number}/")["recall"]["value"] == 3 / 5


def test_a_miss_noticed_later_revises_the_audit(cast, lead):
    [report] = cast.add_reports(TEXTS[:1])
    number = lead.post("audits/").json()["id"]
    lead.mend(report, audit=number)
    assert lead.get(f"audits/{number}/")["leak_rate"]["value"] == 0
    lead.mend(report, ["night owl"])
    assert lead.get(f"audits/{number}/")["leak_rate"]["value"] == 1


def test_only_drawn_reports_with_originals_can_be_checked(cast, lead):
    assert lead.post("audits/").status_code == 409
    [drawn] = cast.add_reports(TEXTS[:1])
    number = lead.post("audits/").json()["id"]
    [later] = cast.add_reports(TEXTS[:1])
    assert lead.mend(later, audit=number).status_code == 404
    lead.purge()
    assert lead.mend(drawn, audit=number).status_code == 409


@pytest.mark.parametrize(("events", "reports"), [(0, 100), (3, 100), (1, 1), (7, 7), (12, 30)])
@pytest.mark.parametrize("words", [1, 20])
def test_reports_that_stand_or_fall_as_one_give_clopper_and_pearsons_interval(events, reports, words):
    share = clustered_share([(words * (n < events), words) for n in range(reports)], "")
    assert (share["low"], share["high"]) == pytest.approx(tuple(binomtest(events, reports).proportion_ci()))


def test_misses_in_one_report_widen_the_interval():
    spread = clustered_share([(19, 20)] * 40 + [(20, 20)] * 60, "")
    together = clustered_share([(0, 20)] * 2 + [(20, 20)] * 98, "")
    assert spread["value"] == together["value"] == 0.98
    assert together["low"] < spread["low"] < spread["high"] < together["high"]


def test_the_interval_covers_a_site_whose_rare_reports_fail_wholly():
    random, covered = np.random.default_rng(1), 0
    for _ in range(300):
        words = random.integers(1, 30, 100)
        caught = random.binomial(words, 0.99) * (random.random(100) > 0.01)
        share = clustered_share(list(zip(caught, words, strict=True)), "")
        covered += share["low"] <= 0.99 * 0.99 <= share["high"]
    assert covered / 300 >= 0.95
