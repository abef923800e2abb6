"""Rotating the encryption key."""

import io
import json
import re
from contextlib import closing

import pytest
from allauth.mfa.totp.internal import auth as totp
from cryptography.fernet import InvalidToken
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.models import BinaryField

from annotation.accounts import second_factor
from annotation.audit.verify import verify
from annotation.core import keys
from annotation.core.errors import UserError
from annotation.deid_review import leaks
from annotation.deid_review.settings import deid_settings, update_deid_settings
from annotation.models import Import, Original, Report
from annotation.operations import key_rotation
from annotation.operations.key_usage import hosts_with_other_keys, places, values_by_key
from tests.annotation.operations.contents import rows
from tests.harness.cast import Cast, command
from tests.harness.scene import Scene

NOT_ROTATED = {"Likeness.sketch", "Suggestion.packed", "ClassificationChunk.rows", "SampleFrame.members"}
# A kept reply has a key of its own, made from the request, and is deleted after a day.
NOT_ROTATED.add("IdempotentRequest.reply")


def test_every_binary_column_is_rotated_or_known_to_be_plain():
    binary = {
        f"{model.__name__}.{field.name}"
        for model in apps.get_models()
        for field in model._meta.concrete_fields
        if isinstance(field, BinaryField)
    }
    assert binary - {f"{place.model.__name__}.{place.column}" for place in places()} == NOT_ROTATED


def tokens_anywhere():
    """Found by their look, in every column of every table, so that one which rotation forgets is seen."""
    for table, found in rows().items():
        for row in found:
            for column, value in row.items():
                text = str(value)
                if text.startswith(b"gAAAAA".hex()):
                    text = bytes.fromhex(text).decode()
                yield from (((table, column), token) for token in re.findall(r"gAAAAA[\w=-]{90,}", text))


def test_after_rotation_the_new_key_alone_opens_every_encrypted_value(opened, tmp_path):
    scene = Scene()
    scene.add_reports(source_patient="0042")
    scene.routes()
    update_deid_settings(actor=scene.lead, study=scene.study, always=["Quillfeather"])
    leaks.report_leak(actor=scene.lead, study=scene.study, report=scene.pooled, note="A name is left.")
    secret = second_factor.secret_from("nonce")
    code = totp.format_hotp_value(totp.hotp_value(secret, next(totp.yield_hotp_counters_from_time()) + 1))
    second_factor.set_up(user=scene.outsider, secret=secret, code=code, address="")
    Import.objects.filter(state="running").update(state="done")
    old = keys.load()
    before = [(place, keys.decrypt(token.encode())) for place, token in tokens_anywhere()]
    assert {place for place, _ in before} == {(place.model._meta.label, place.column) for place in places()}

    command("keys", "rotate")
    command("keys", "retire", "--keep", tmp_path / "old.keys")

    assert len(keys.load().ids) == 1
    assert [(place, keys.decrypt(token.encode())) for place, token in tokens_anywhere()] == before
    for _, token in tokens_anywhere():
        with pytest.raises(InvalidToken):
            old.cipher.decrypt(token)
    assert keys.read(tmp_path / "old.keys").ids == [*keys.load().ids, *old.ids]
    assert not any(verdict.faults for verdict in verify())


def test_a_stopped_rotation_resumes_and_no_key_is_retired_before_it_ends(opened, monkeypatch):
    Cast("ams").add_reports(3)
    reseal = key_rotation._reseal

    def stop_at_the_originals(place, ids):
        if place.model is Original:
            raise KeyboardInterrupt
        return reseal(place, ids)

    with monkeypatch.context() as patch:
        patch.setattr(key_rotation, "_reseal", stop_at_the_originals)
        with pytest.raises(KeyboardInterrupt):
            command("keys", "rotate")
    assert [key["values"] for key in json.loads(command("keys", "status", "--json"))["keys"]] == [3, 3]
    with pytest.raises(CommandError, match="old key still guards 3"):
        command("keys", "retire", "--forget")
    assert command("keys", "rotate").endswith(": 3.\n")
    with pytest.raises(CommandError, match="--keep FILE"):
        command("keys", "retire")
    command("keys", "retire", "--forget")
    assert values_by_key() == {keys.load().ids[0]: 6}


def test_a_value_that_no_key_opens_is_left_alone_and_stops_retirement(opened):
    Cast("ams").add_reports(2)
    foreign = keys.parse(keys.generate(), "").cipher.encrypt(b"1")
    Report.objects.filter(pk=Report.objects.earliest("pk").pk).update(sealed_source_id=foreign)
    command("keys", "rotate")
    assert bytes(Report.objects.earliest("pk").sealed_source_id) == foreign
    with pytest.raises(CommandError, match="None of these keys opens 1"):
        command("keys", "retire", "--forget")


def test_a_cluster_changes_keys_a_host_at_a_time_and_refuses_a_host_left_behind(opened, settings):
    def on_host(line, *arguments):
        settings.OVERREAD_KEYS = line
        keys.forget()
        return command(*arguments).strip()

    Cast("ams").add_reports(2)
    first = keys.load().line
    with pytest.raises(CommandError, match="keys add"):
        on_host(first, "keys", "rotate")
    standby = on_host(first, "keys", "add", "--standby")
    promoted = on_host(standby, "keys", "promote")
    assert on_host(first, "study", "list")
    on_host(promoted, "keys", "rotate")
    assert on_host(standby, "study", "list")
    permanent, new, _ = promoted.split(",")
    for line in first, f"{permanent},{new}":
        with pytest.raises(CommandError, match="lack the encryption key"):
            on_host(line, "study", "list")
    assert on_host(promoted, "keys", "retire") == f"{permanent},{new}"
    for line, *arguments in (
        (standby, "study", "list"),
        (standby, "keys", "retire"),
        (promoted, "keys", "promote"),
    ):
        with pytest.raises(CommandError, match="was retired"):
            on_host(line, *arguments)
    assert on_host(f"{permanent},{new}", "export", "ams", "--all", "--source-ids").count("source_id") == 2
    assert keys.key_file().read_text().strip() == first


def test_a_running_process_follows_the_key_file_but_not_to_another_installation(home):
    held = keys.load()
    rotated = keys.Keys(held.permanent, [keys.new_key(), *held.encryption])
    keys.key_file().write_text(rotated.line, encoding="utf-16")
    assert keys.decrypt(rotated.cipher.encrypt(b"new")) == b"new"
    keys.key_file().write_text(keys.generate())
    with pytest.raises(UserError, match="must be restarted"):
        keys.decrypt(b"not a token")


def test_the_term_lists_are_stored_encrypted(ams):
    update_deid_settings(actor=ams.lead, study=ams.study, always=["Quillfeather"], never=["Marrowby"])
    update_deid_settings(actor=ams.lead, study=ams.study, mode="generic")
    assert not re.search("Quillfeather|Marrowby", str(rows()))
    ams.study.refresh_from_db()
    assert [deid_settings(ams.study)[name] for name in ("always", "never")] == [
        ("Quillfeather",),
        ("Marrowby",),
    ]


def test_rotation_is_refused_while_postgresql_sees_a_host_with_another_key(opened):
    other = connection.copy()
    if connection.vendor == "postgresql":
        other.settings_dict["OPTIONS"]["application_name"] = keys.connection_name(keys.load().line)
    with closing(other):
        other.connect()
        assert hosts_with_other_keys() == []
        key_rotation.add_key()
        if connection.vendor == "sqlite":
            assert key_rotation.rotate() == 0
        else:
            with pytest.raises(CommandError, match="running with another encryption key"):
                command("keys", "rotate")


def test_a_rotation_that_changes_no_key_says_so(opened):
    def warned():
        call_command("keys", "rotate", stdout=io.StringIO(), stderr=(said := io.StringIO()))
        return "has not changed" in said.getvalue()

    Cast("ams").add_reports()
    assert [warned(), warned()] == [False, True]
