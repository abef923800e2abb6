"""Sizes are checked before the work that they would cause."""

import io
import json

import pytest
from django.test import Client
from rest_framework import serializers
from rest_framework.exceptions import ParseError

from annotation.web import api_parsing
from annotation.web.api_limits import limit_work


@pytest.mark.parametrize(
    ("body", "field", "limit"),
    [
        ({"marks": [{}] * 400_000}, "marks", "100 elements"),
        ({"answers": dict.fromkeys(map(str, range(3000)), "")}, "answers", "2000 keys"),
        ({"note": "a" * 600_000}, "note", "500000 characters"),
        ({"marks": [{"task": "a" * 600_000}]}, "marks.0.task", "500000 characters"),
    ],
    ids=["list", "object", "string", "nested"],
)
def test_a_size_is_refused_before_any_item_is_validated(ams, monkeypatch, body, field, limit):
    monkeypatch.delattr(serializers.Serializer, "run_validation")
    monkeypatch.delattr(serializers.Field, "run_validation")
    reply = ams.api(ams.ann).post(ams.api_url("assignments/1/submit/"), body)
    assert (reply.status_code, reply.json()["field"]) == (400, field)
    assert limit in reply.json()["detail"]


def test_validation_ends_at_the_first_bad_item():
    seen = []

    class Shape(serializers.Serializer):
        rows = serializers.ListField(
            child=serializers.ListField(child=serializers.IntegerField(validators=[seen.append]))
        )

    body = {"rows": [[1, 2], [3, "four", 5], [6, "seven"]]}
    shape = Shape(data=body)
    limit_work(shape, body)
    assert not shape.is_valid()
    assert seen == [1, 2, 3]
    assert shape.errors == {"rows": {1: {1: ["A valid integer is required."]}}}


def parse(document):
    return api_parsing.TextSafeJSONParser().parse(io.BytesIO(json.dumps(document).encode()))


@pytest.mark.parametrize("item", [{}, [], 0, "", "\\"])
def test_too_many_values_are_refused_unparsed(monkeypatch, item):
    monkeypatch.setattr(api_parsing, "MAX_VALUES", 100)
    assert parse([item] * 40) == [item] * 40
    with pytest.raises(ParseError, match="over 100 values"):
        parse([item] * 101)


def test_punctuation_in_a_report_is_not_taken_for_values(monkeypatch):
    monkeypatch.setattr(api_parsing, "MAX_VALUES", 100)
    texts = ["ends in \\", '"a", [b], {c}, \\u0000' * 200]
    assert parse(texts) == texts
    with pytest.raises(ParseError, match="NUL"):
        parse(["\\\0"])


def test_a_large_form_is_refused_unread(ams):
    refused = Client().post("/login/", {"file": io.BytesIO(bytes(2**20))})
    assert (refused.status_code, refused.wsgi_request._read_started) == (413, False)
    assert "You are not logged in" in refused.text

    lead = Client()
    lead.force_login(ams.lead)
    refused = lead.post(ams.url("guideline/"), "a=" + "%41" * 2**21, "application/x-www-form-urlencoded")
    assert (refused.status_code, refused.wsgi_request._read_started) == (413, False)
    assert "4 MB at most" in refused.text
