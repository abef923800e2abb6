"""The OpenAPI document is valid, and the API keeps to it whatever it is sent.

OVERREAD_FUZZ_EXAMPLES makes the search longer, and OVERREAD_FUZZ_SEED sends it another way.
"""

import io
import json
import os
import re
from pathlib import Path
from urllib.parse import parse_qsl

import hypothesis
import pytest
import schemathesis
import yaml
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import call_command
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from django.urls import resolve
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.core.failures import FailureGroup
from schemathesis.specs.openapi import checks

from annotation.accounts import services as accounts
from annotation.core.permissions import OPERATOR
from tests.harness.scene import Scene

EXAMPLES = int(os.environ.get("OVERREAD_FUZZ_EXAMPLES", 3))
SEED = int(os.environ.get("OVERREAD_FUZZ_SEED", 0))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
    checks.negative_data_rejection,
]


@pytest.fixture(scope="module")
def document():
    output = io.StringIO()
    call_command("spectacular", "--validate", "--fail-on-warn", "--format", "openapi-json", stdout=output)
    return json.loads(output.getvalue())


def test_the_document_is_valid_and_complete(document):
    operations = [operation for path in document["paths"].values() for operation in path.values()]
    assert len(operations) > 40
    assert [
        operation["operationId"]
        for operation in operations
        if not operation.get("description") and not operation.get("summary")
    ] == []


def test_the_committed_document_describes_this_code(document):
    committed = Path(__file__).parents[2] / "docs" / "openapi.yaml"
    drifted = yaml.safe_load(committed.read_text(encoding="utf-8")) != document
    assert not drifted, "If scripts written against 1.0 still work, run `make openapi`."


@pytest.fixture
def application(db):
    """As with Django's test client, a request must not close the connection that holds the test's rows."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield WSGIHandler()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def known_uses(scene, routes, operation):
    """The scene's routes to an operation, those of its own method first, each with its real ids."""
    pattern = re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>[^/]+)", re.escape(operation.path))
    uses = []
    for route in routes:
        path = route.url(scene).partition("?")[0]
        found = re.fullmatch(pattern, path)
        if found and len(found.groups()) == len(ids := resolve(path).kwargs):
            uses.append((route, dict(zip(found.groupdict(), ids.values(), strict=True))))
    return sorted(uses, key=lambda use: use[0].method != operation.method)


def generated(strategy, count):
    cases = []

    @hypothesis.seed(SEED)
    @hypothesis.settings(
        max_examples=count, phases=["generate"], suppress_health_check=list(hypothesis.HealthCheck)
    )
    @hypothesis.given(strategy)
    def collect(case):
        cases.append(case)

    collect()
    return cases


def cases_for(operation, uses):
    """The known good requests; then valid and invalid input with real ids; then made-up ids."""
    for route, ids in uses:
        if route.method == operation.method:
            body = {"body": route.data or {}, "media_type": "application/json"} if operation.body else {}
            yield operation.Case(path_parameters=ids, query=dict(parse_qsl(route.query)), **body)
    ids = uses[0][1]
    if operation.body or operation.query:
        for mode in GenerationMode:
            yield from generated(operation.as_strategy(mode, path_parameters=ids), EXAMPLES)
    for name in sorted(ids.keys() - {"study"}):
        yield operation.Case(path_parameters=ids | {name: 2**63 if isinstance(ids[name], int) else "a%00b"})
    if ids.keys() - {"study"}:
        study = {"study": ids["study"]} if "study" in ids else {}
        yield from generated(operation.as_strategy(path_parameters=study), EXAMPLES // 3 + 1)


def test_no_request_gives_a_server_error_or_a_reply_that_the_document_does_not_describe(
    document, application
):
    scene = Scene()
    routes = [route for route in scene.routes() if route.name.startswith("api-")]
    people = {**scene.people(), "administrator": scene.administrator()}
    tokens = {role: accounts.create_token(actor=OPERATOR, user=user) for role, user in people.items()}
    schema = schemathesis.openapi.from_dict(document)
    schema.config.generation.update(with_security_parameters=False)
    schema.app = application
    operations = [result.ok() for result in schema.get_all_operations()]
    faults, succeeded, sent = {}, set(), 0
    for operation in operations:
        uses = known_uses(scene, routes, operation)
        role = (uses[0][0].roles or "administrator").split()[0]
        for case in cases_for(operation, uses):
            with transaction.atomic():
                reply = case.call(headers={"Authorization": f"Bearer {tokens[role]}"})
                transaction.set_rollback(True)
            sent += 1
            if reply.status_code < 300:
                succeeded.add(operation.label)
            try:
                # A form's fields are all text, so a value of the wrong type cannot be told from a right one.
                is_form = case.media_type == "multipart/form-data"
                case.validate_response(reply, checks=CHECKS[:-1] if is_form else CHECKS)
            except FailureGroup as group:
                for failure in group.exceptions:
                    asked = f"{case.path_parameters} {case.query} {case.body!r:.300}"
                    faults.setdefault(
                        f"{operation.label}: {failure.title}", f"{failure.message:.500}\n{asked}"
                    )
    print(
        f"{sent} requests to {len(operations)} operations, of which {len(succeeded)} succeeded at least once"
    )
    if faults:
        pytest.fail("\n\n".join(f"{fault}\n{example}" for fault, example in faults.items()), pytrace=False)
    assert len(succeeded) > 0.8 * len(operations)


@pytest.mark.parametrize(
    ("method", "path", "body", "field"),
    [
        ("get", "jobs/?state=", None, "state"),
        ("get", "members/?limit=many", None, "limit"),
        ("get", "members/?cursor=cD1hYmM%3D", None, "cursor"),
        ("post", "members/", {"name": 7, "roles": ["analyst"]}, "name"),
        ("patch", "members/ann/", {"quota": "5"}, "quota"),
        ("patch", "members/ann/", {"active": "no"}, "active"),
        ("post", "reports/", [{"source_id": 7, "text": "x", "icd_codes": [428.0]}], "0.icd_codes.0"),
    ],
)
def test_a_value_of_the_wrong_kind_is_refused_by_name(ams, method, path, body, field):
    reply = getattr(ams.api(ams.lead), method)(ams.api_url(path), body)
    assert (reply.status_code, reply.json()["field"]) == (400, field)


def test_an_address_with_a_nul_is_not_found(ams):
    assert ams.api(ams.lead).get(ams.api_url("releases/a%00b/")).status_code == 404
    assert ams.browser(ams.lead).get(ams.url("reports/a%00b/")).status_code == 404


def test_every_operation_may_meet_an_outage_and_has_an_id_fit_for_a_function(document):
    for path in document["paths"].values():
        for operation in path.values():
            assert "503" in operation["responses"]
            assert re.fullmatch("[a-z]+(_[a-z]+)+", operation["operationId"])
