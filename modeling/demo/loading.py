"""Fills an empty installation with the demo's studies and people."""

import secrets
import sys
from pathlib import Path

from annotation.accounts import services as accounts
from annotation.core.errors import UserError
from annotation.core.permissions import OPERATOR
from annotation.models import Role
from annotation.operations.installation import open_installation
from annotation.studies import members
from annotation.synthetic import emergency_notes, head_ct_reports
from modeling.demo.simulation import DemoStudy, Simulation

PLANS = (
    DemoStudy("head-ct", "Head CT (synthetic)", head_ct_reports, read=550, to_read=100, pool=250),
    DemoStudy("ams", "Altered mental status (synthetic)", emergency_notes, read=240, to_read=60, pool=100),
)
WHAT_TO_TRY = {
    Role.ANNOTATOR: "read reports; the first come with the model's heatmap",
    Role.ADJUDICATOR: "settle the readers' disagreements",
    Role.LEAD: "follow progress and agreement, draw batches, retrain",
    Role.ANALYST: "see agreement and models, export the corpus",
}


def prepare(logins: Path) -> None:
    """Load the demo and write its logins to that file, unless the file shows that this has been done."""
    try:
        open_installation()
        if not logins.exists():
            _load_studies()
            logins.write_text(_make_logins(), encoding="utf-8")
    except UserError as refusal:
        sys.exit(str(refusal))


def _load_studies() -> None:
    for plan in PLANS:
        study = Simulation(plan).run(progress=lambda message: print(message, file=sys.stderr, flush=True))
        for role in WHAT_TO_TRY:
            members.add_member(actor=OPERATOR, study=study, name=role.value, roles=[role.value])


def _make_logins() -> str:
    rows = [("User name", "Password", "Try this")]
    for role, suggestion in WHAT_TO_TRY.items():
        password = secrets.token_hex(6)
        accounts.set_password(user=accounts.ensure_user(actor=OPERATOR, name=role.value), password=password)
        rows.append((role.value, password, suggestion))
    return "".join(f"  {name:<13}{password:<14}{suggestion}\n" for name, password, suggestion in rows)
