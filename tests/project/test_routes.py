"""Walks every URL as every role, as an outsider and as nobody, and sends every write twice."""

import re

import pytest
from django.db import connection, transaction
from django.db.models import Q
from django.test import Client
from django.urls import URLResolver, get_resolver

from annotation.audit.queries import EventFilter, matching
from annotation.models import AuditEvent
from tests.harness.scene import ROLES, Scene

# Renewing a lease, noting what was seen and keeping a session are not changes to a study.
UNAUDITED_WRITE = re.compile(
    r'"(django_session|annotation_(exposure|lane|idempotentrequest))"'
    r'|"(lease_ends_at|guideline_seen|bulk_view_at)" = '
)
# Words of the scene's reports, and the queries that fetch answers or final labels.
REPORT_TEXT = re.compile(rb"New subdural hematoma|No acute hemorrhage\. Series|Seen (03/04/2021|\[DATE)")
READS_ANSWERS = re.compile(r'(annotation_(answer|finallabel)"|U0)\."label"')
# These show again what a person holds, and taking it was recorded.
SHOW_WHAT_IS_HELD = ("read", "read-submit", "read-correct", "api-next", "dispute")


def url_names(patterns):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from url_names(pattern.url_patterns)
        else:
            yield pattern.name or str(pattern.pattern)


def test_every_url_is_walked(db):
    assert {route.name for route in Scene().routes()} == set(url_names(get_resolver().url_patterns))


def send(scene, route, client):
    url, data = route.url(scene), route.data or {}
    takes_json = (route.json or url.startswith("/api/")) and route.method != "get"
    json = {"content_type": "application/json"} if takes_json else {}
    if route.method == "post" and not takes_json:
        data = {**data, "csrfmiddlewaretoken": "of one page"}
    writes, queries = [], []

    def watch(execute, sql, parameters, many, context):
        result = execute(sql, parameters, many, context)
        queries.append(sql)
        if sql.startswith(("INSERT", "WITH step")) or (
            sql.startswith(("UPDATE", "DELETE")) and context["cursor"].rowcount
        ):
            writes.append(sql)
        return result

    last = AuditEvent.objects.order_by("pk").last().pk
    with connection.execute_wrapper(watch):
        reply = getattr(client, route.method)(url, data, headers={"Idempotency-Key": "1"}, **json)
        if reply.status_code == 307:
            reply = getattr(client, route.method)(reply["Location"], data, **json)
        body = reply.getvalue()
    reply.unaudited = list(unaudited_views(scene, route, body, queries, last))
    return reply, body, [sql[:60] for sql in writes if not UNAUDITED_WRITE.search(sql)]


def unaudited_views(scene, route, body, queries, last):
    """What a reply shows of reports that the trail, when asked about each, does not say that it showed."""
    named = set(map(bytes.decode, re.findall(rb"\br[a-z2-7]{13}\b", body)))
    named = list(scene.study.reports.filter(public_id__in=named).values_list("public_id", flat=True))
    if not (REPORT_TEXT.search(body) or (named and any(map(READS_ANSWERS.search, queries)))):
        return
    for report in named or [""]:
        events = matching(scene.study, EventFilter(report=report))
        held = Q(event__in=("report.served", "dispute.viewed") if route.name in SHOW_WHAT_IS_HELD else ())
        if not events.filter(Q(pk__gt=last) | held).exists():
            yield "showed text or answers, and left no event for them: call disclose()"
            return


def repeat_faults(scene, route, client, first):
    """A write that is sent again changes nothing, and ends as it did. A view may be recorded again."""
    reply, _, writes = send(scene, route, client)
    # A replayed reply was recorded when it was first given, to the same person.
    if "Idempotent-Replayed" not in reply:
        yield from (f"when sent again, {fault}" for fault in reply.unaudited)
    if changes := [sql for sql in writes if "annotation_audit" not in sql]:
        yield f"when sent again, ran {changes[0]}"
    if (reply.status_code, reply.get("Location")) != (first.status_code, first.get("Location")):
        yield f"gave {first.status_code}, but {reply.status_code} when sent again"


def expected(route, role, reply):
    sent_to_log_in = reply.status_code == 401 or reply.get("Location", "").startswith("/login/?next=")
    if role in route.roles.split():
        return reply.status_code in (200, 201, 202, 204, 302, 400, 409) and not sent_to_log_in
    if role == "anonymous":
        return sent_to_log_in
    if not route.in_study or not route.roles:
        return reply.status_code in (403, 404)
    return reply.status_code == (404 if role == "outsider" else 403)


@pytest.mark.parametrize("role", [*ROLES.split(), "outsider", "anonymous"])
def test_each_route_admits_its_roles_alone_escapes_text_and_audits_changes(db, role):
    scene = Scene()
    user = {**scene.people(), "outsider": scene.outsider}.get(role)
    faults = []
    for route in scene.routes():
        with transaction.atomic():
            client = scene.browser(user) if user else Client()
            events = AuditEvent.objects.count()
            reply, body, writes = send(scene, route, client)
            label = f"{route.method} {route.name}"
            if not expected(route, role, reply):
                faults.append(f"{label} gave {reply.status_code}")
            if re.search("html|svg", reply.get("Content-Type", "")) and re.search(
                b"<script>alert|<img src=x", body
            ):
                faults.append(f"{label} let markup through")
            if route.name not in ("health", "readiness"):
                if "no-store" not in reply["Cache-Control"]:
                    faults.append(f"{label} may be cached")
                if re.search(r"unsafe-|\*", reply["Content-Security-Policy"]):
                    faults.append(f"{label} has a lax content security policy")
            faults += [f"{label} {fault}" for fault in reply.unaudited]
            if writes and AuditEvent.objects.count() == events:
                faults.append(f"{label} left no audit event for {writes[0]}")
            if route.method not in ("get", "options") and role in route.roles.split():
                faults += [f"{label} {fault}" for fault in repeat_faults(scene, route, client, reply)]
            transaction.set_rollback(True)
    assert not faults, "\n".join(faults)
