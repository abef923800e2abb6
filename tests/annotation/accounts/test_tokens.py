import json
import re
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.test import Client
from django.utils import timezone

from annotation.accounts import tokens
from annotation.models import ApiToken
from tests.harness.cast import Cast, command


def script(*options):
    printed = command("user", "token", "lead", *options)
    assert re.fullmatch(r"ovr_\S+\n", printed)
    return Client(headers={"Authorization": f"Bearer {printed.strip()}"})


def test_a_read_token_changes_nothing(ams):
    reader = script("--scope", "read")
    assert reader.get(ams.api_url("members/")).status_code == 200
    refused = reader.patch(ams.api_url(), {"title": "New"}, "application/json")
    assert (refused.status_code, refused.json()["code"]) == (403, "out_of_scope")


def test_a_token_for_one_study_cannot_reach_beyond_it(ams):
    other, limited = Cast(), script("--study", "ams")
    assert limited.patch(ams.api_url(), {"title": "New"}, "application/json").status_code == 200
    beyond = [
        limited.get(other.api_url("scheme/")),
        limited.get("/api/v1/studies/"),
        limited.post(ams.api_url("members/lead/link/")),
    ]
    assert [reply.json()["code"] for reply in beyond] == ["out_of_scope"] * 3
    assert limited.get("/account/").status_code == 302


def test_a_token_expires_and_the_operator_can_revoke_it(ams):
    brief, revoked, kept = script("--days", "1"), script("--label", "nightly"), script()
    last, second, first = json.loads(command("user", "tokens", "lead", "--json"))["tokens"]
    assert ApiToken.objects.get(pk=last["id"]).expires_at - timezone.now() > timedelta(days=89)
    ApiToken.objects.filter(pk=first["id"]).update(expires_at=timezone.now())
    command("user", "revoke", "lead", "--token", second["id"])

    assert "has expired" in brief.get(ams.api_url()).json()["detail"]
    assert [client.get(ams.api_url()).status_code for client in (brief, revoked, kept)] == [401, 401, 200]
    assert "nightly" not in command("user", "tokens", "lead")
    command("user", "revoke", "lead", "--all")
    assert kept.get(ams.api_url()).status_code == 401


def test_a_token_costs_one_query_and_one_write_a_day(ams, django_assert_num_queries):
    token = command("user", "token", "lead", "--study", "ams").strip()
    ApiToken.objects.update(last_active_on=timezone.localdate() - timedelta(days=1))
    for expected in (2, 1):
        with django_assert_num_queries(expected):
            assert tokens.authenticate(token).user == ams.lead


def test_the_account_page_makes_a_token_on_the_terms_chosen(ams):
    browser = ams.browser(ams.ann)
    terms = {"label": "notebook", "scope": "read", "study": ams.study.pk, "days": 7}
    assert "from 1 to 365 days" in browser.post("/account/tokens/", {**terms, "days": 366}).text
    assert 'value="ovr_' in browser.post("/account/tokens/", terms).text
    made = ApiToken.objects.get()
    assert (made.label, made.scope, made.study) == ("notebook", "read", ams.study)
    assert round((made.expires_at - made.created_at) / timedelta(days=1)) == 7


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("token ann --days 0", "from 1 to 365 days"),
        ("token outsider --study ams", "outsider is not a member of ams"),
        ("revoke ann --token 99999999999999999999", "ann has no such token"),
    ],
)
def test_refusals(ams, arguments, message):
    with pytest.raises(CommandError, match=message):
        command("user", *arguments.split())
