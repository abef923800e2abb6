"""What docker-compose.yml promises, as far as that shows without a Docker engine."""

import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml
from django.core.management import load_command_class

from annotation.core import keys
from tests.running import MANAGE

ROOT = Path(__file__).parents[2]
COMPOSE = (ROOT / "docker-compose.yml").read_text(encoding="utf-8")
SERVICES = yaml.safe_load(COMPOSE)["services"]
EXAMPLE = dict(re.findall(r"^(\w+)=(.*)$", (ROOT / ".env.example").read_text(encoding="utf-8"), re.MULTILINE))
VARIABLE = re.compile(r"\$\{(\w+):([-?])([^}]*)\}")


def test_no_secret_has_a_default():
    secrets = [(name, kind) for name, kind, _ in VARIABLE.findall(COMPOSE) if re.search("PASS|KEY", name)]
    assert set(secrets) == {("POSTGRES_PASSWORD", "?"), ("OVERREAD_KEYS", "?")}
    assert EXAMPLE["POSTGRES_PASSWORD"] == EXAMPLE["OVERREAD_KEYS"] == ""


@pytest.mark.parametrize("name", SERVICES)
def test_a_service_is_unprivileged_and_watched(name):
    service = SERVICES[name]
    assert service["user"] not in ("root", "0", 0)
    assert service["cap_drop"] == ["ALL"]
    assert service["healthcheck"]["test"]
    assert len(service.get("ports", [])) == (name == "web")
    if "build" in service:
        command, *arguments = service["command"]
        load_command_class("config", command).create_parser("overread", command).parse_args(arguments)


@pytest.mark.processes
def test_the_deployment_check_finds_nothing_in_the_web_services_environment(tmp_path):
    given = EXAMPLE | {"POSTGRES_PASSWORD": "made-up", "OVERREAD_KEYS": keys.generate()}
    environment = {name: value for name, value in os.environ.items() if not name.startswith("OVERREAD_")}
    for name, value in SERVICES["web"]["environment"].items():
        environment[name] = VARIABLE.sub(lambda found: given.get(found[1]) or found[3], value)
    # The check opens no database. Should that change, it must not look for a host named postgres.
    environment["DATABASE_URL"] = f"postgres:///overread?host={tmp_path}"
    environment["OVERREAD_HOME"] = str(tmp_path)

    checked = subprocess.run([*MANAGE, "check", "--deploy"], env=environment, capture_output=True, text=True)
    assert checked.stdout == "System check identified no issues (0 silenced).\n", checked.stderr
