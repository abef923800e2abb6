"""Walks every URL as every role, as an outsider and as nobody."""

import re

import pytest
from django.db import connection, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from annotation.models import AuditEvent
from tests.harness.scene import ROLES, Scene

# Renewing a lease, noting what was seen and keeping a session are not changes to a study.
UNAUDITED_WRITE = re.compile(
    r'"(django_session|annotation_(exposure|lane))"|"lease_ends_at" = |"(guideline_seen|bulk_view_at)" = '
)


def url_names(patterns):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from url_names(pattern.url_patterns)
        else:
            yield pattern.name or str(pattern.pattern)


def test_every_url_is_walked(db):
    assert {route.name for route in Scene().routes()} == set(url_names(get_resolver().url_patterns))


def send(scene, route, user):
    url, client = route.url(scene), Client()
    if user:
        client.force_login(user)
    takes_json = (route.json or url.startswith("/api/")) and route.method != "get"
    json = {"content_type": "application/json"} if takes_json else {}
    writes = []

    def watch(execute, sql, parameters, many, context):
        result = execute(sql, parameters, many, context)
        if sql.startswith("INSERT") or (sql.startswith(("UPDATE", "DELETE")) and context["cursor"].rowcount):
            writes.append(sql)
        return result

    with connection.execute_wrapper(watch):
        reply = getattr(client, route.method)(url, route.data or {}, **json)
        body = reply.getvalue()
    return reply, body, [sql[:60] for sql in writes if not UNAUDITED_WRITE.search(sql)]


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
            events = AuditEvent.objects.count()
            reply, body, writes = send(scene, route, user)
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
            if writes and AuditEvent.objects.count() == events:
                faults.append(f"{label} left no audit event for {writes[0]}")
            transaction.set_rollback(True)
    assert faults == []
