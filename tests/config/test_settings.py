"""A setting is taken as it was written, or refused in a sentence."""

import runpy

import pytest

import config


@pytest.fixture
def read(monkeypatch):
    def read(name, value):
        monkeypatch.setenv(name, value)
        return runpy.run_path(config.__path__[0] + "/settings.py")

    return read


@pytest.mark.parametrize(
    ("name", "value", "taken"),
    [
        ("OVERREAD_METRICS_TOKEN", "$ecret", "$ecret"),
        ("OVERREAD_OIDC_CLIENT_SECRET", "$ecret", "$ecret"),
        ("OVERREAD_JOB_LEASE_SECONDS", "", 30),
        ("OVERREAD_TOKEN_MAX_DAYS", "", 365),
        ("OVERREAD_URL", "", "http://127.0.0.1:8000"),
        ("OVERREAD_IDLE_MINUTES", "1e3", 1000),
        ("OVERREAD_IDLE_MINUTES", "0", 0),
        ("OVERREAD_LOCKOUT_ATTEMPTS", "0", 1),
        ("OVERREAD_REQUIRE_SECOND_FACTOR", "True", True),
        ("OVERREAD_REQUIRE_SECOND_FACTOR", "1", True),
        ("OVERREAD_REQUIRE_SECOND_FACTOR", "off", False),
        ("OVERREAD_REQUIRE_SECOND_FACTOR", "", False),
    ],
)
def test_a_setting_is_taken_as_written_and_a_blank_one_is_unset(read, name, value, taken):
    assert read(name, value)[name] == taken


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("OVERREAD_REQUIRE_SECOND_FACTOR", "required"),
        ("OVERREAD_JOB_LEASE_SECONDS", "5m"),
        ("OVERREAD_JOB_LEASE_SECONDS", "0"),
        ("OVERREAD_LOCKOUT_MINUTES", "nan"),
        ("OVERREAD_TOKEN_MAX_DAYS", "1.5"),
        ("OVERREAD_TIME_ZONE", "Paris"),
        ("OVERREAD_URL", "overread.example.org"),
        ("DATABASE_URL", "mysql://user:secret@127.0.0.1/overread"),
        ("DATABASE_URL", "postgres://user:secret/word@127.0.0.1/overread"),
        ("DATABASE_URL", "host=127.0.0.1 password=secret"),
    ],
)
def test_a_setting_that_cannot_be_understood_is_refused(read, name, value):
    with pytest.raises(SystemExit, match=f"{name} must be") as refusal:
        read(name, value)
    assert "secret" not in str(refusal.value)
