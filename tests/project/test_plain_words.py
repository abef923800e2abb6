"""Pages use a clinician's words."""

import ast
import re
from html import unescape
from pathlib import Path

import pytest
from django.apps import apps

from annotation.core.errors import Invalid
from annotation.core.permissions import OPERATOR
from annotation.formats.record import Record
from annotation.formats.sources import Source
from annotation.governance import documents
from annotation.importing.labels import import_labels
from annotation.questions.targets import Target
from annotation.reading.excerpts import show_excerpts
from annotation.stats.wording import strength_of
from annotation.templatetags.agreement import strength
from modeling.core.wording import named
from tests.harness.cast import Cast, command
from tests.harness.scene import Scene

JARGON = re.compile(
    r"\b(?:[Tt]asks?|[Ss]cheme|[Ss]eats?|[Pp]ool|[Ss]trat(?:um|a)|[Mm]end(?:ed)?|[Dd]ev|NAM|[Ss]ource ids?"
    r"|[Tt]rain (?:reports?|labels?)|test split)\b"
)
# What people must type or read in a file is left as it is.
NOT_PROSE = re.compile(r"(?s)<(script|style|code|pre|textarea)\b.*?</\1>|<[^>]*>|scheme\.toml|\w+\.jsonl")


def test_no_page_speaks_jargon(db):
    scene, found = Scene(), []
    people = scene.people()
    for route in scene.routes():
        address, roles = route.url(scene), [role for role in route.roles.split() if role in people]
        if route.method != "get" or not route.in_study or address.startswith("/api/") or not roles:
            continue
        reply = scene.browser(people[roles[0]]).get(address)
        if reply.get("Content-Type", "").startswith("text/html") and not reply.streaming:
            text = " ".join(unescape(NOT_PROSE.sub(" ", reply.text)).split())
            found += [
                f"{address}: {text[max(0, m.start() - 30) : m.end() + 30]}" for m in JARGON.finditer(text)
            ]
    assert not found, "\n".join(found)


# Commands and REST use the code's words, and the library's messages are reworded where they are shown.
NOT_FOR_PAGES = re.compile(r"/(?:management|migrations|ml|api)\b|serializers|search/")
# The words as they must be typed in a file.
TYPED = re.compile(r"\[\[tasks]]|\{ task =|`\w+`|dev \(for validation\)")


def messages_in(path):
    """The strings of several words in a module, without its docstrings, SQL and patterns."""
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    strings = [node.value for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
    return [s for s in strings if isinstance(s, str) and " " in s and not re.search(r"SELECT|\(\?", s)]


def test_no_message_says_task_or_dev():
    root = Path(__file__).parents[2]
    paths = [
        path.relative_to(root) for app in ("annotation", "modeling") for path in (root / app).rglob("*.py")
    ]
    found = [
        f"{path}: {message}"
        for path in paths
        if not NOT_FOR_PAGES.search(path.as_posix())
        for message in messages_in(root / path)
        if re.search(r"\b(?:[Tt]asks?|[Dd]ev)\b", TYPED.sub("", message))
    ]
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("id,bleed\nA1,9\n", "an unknown label for “{title}”"),
        ("id,bleed\nA1,1\nA1,2\n", "another final label for this report's “{title}”"),
        ("id,bleed___1,bleed___2\nA1,1,1\n", "several boxes ticked for “{title}”"),
        # A column's name must be typed, so its key is given too.
        ("id,blood\nA1,1\n", "“{title}” (bleed)"),
        ("id,stroke\nA1,1\n", "“{title}” (bleed)"),
    ],
)
def test_what_is_said_of_a_label_file_names_questions_by_title(cast, content, said):
    cast.add_reports([Record("A1", "No bleed.")])
    try:
        run = import_labels(
            actor=OPERATOR, study=cast.study, file=Source.from_bytes("a.csv", content.encode())
        )
        message = " ".join(run.import_.details.understood.notes)
    except Invalid as refusal:
        message = str(refusal)
    assert said.format(title=cast.study.scheme["bleed"].title) in message


def test_a_releases_card_gives_the_sets_keys_only_as_code(cast, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    for split in ("train", "dev"):
        cast.import_labels(*cast.add_reports(split=split, source_patient=split), bleed="1")
    command("release", "create", cast.study.slug, "v1")
    page = cast.browser(cast.lead).get(cast.url("exports/releases/v1/")).text
    assert "<code>dev</code>" in page
    assert not JARGON.findall(NOT_PROSE.sub(" ", page))


@pytest.mark.parametrize(
    ("kappa", "word"),
    [(-0.1, "no better than chance"), (0.2, "slight"), (0.6004, "moderate"), (0.61, "substantial"),
     (0.81, "almost perfect")],
)  # fmt: skip
def test_a_kappa_has_landis_and_kochs_word(kappa, word):
    assert strength_of(kappa) == word


def test_a_wide_interval_qualifies_the_word():
    assert ">substantial<" in strength({"value": 0.7, "low": 0.6, "high": 0.8})
    assert ">substantial, but uncertain<" in strength({"value": 0.7, "low": 0.1, "high": 0.9})


def test_stored_notes_are_shown_with_titles_and_names():
    target = Target("bleed", "Acute bleed", {"1": "Present", "10": "Unsure"}, None)
    stored = "Task bleed needs 10: label 1 more. Label 10 is on 3. No report has the label 1, so no."
    assert named(stored, target) == (
        "“Acute bleed” needs 10: label 1 more. Label “Unsure” is on 3. "
        "No report has the label “Present”, so no."
    )


def test_a_receipt_counts_every_row_under_an_ordinary_heading():
    labels = {model._meta.label for model in apps.get_models()}
    assert documents._RECORDS.keys() <= labels
    table = documents._erased(dict.fromkeys(labels, 1))
    assert sum(count for _, count in table.rows) == len(labels)
    assert not re.search("Lane|Workbench|Tally", table.as_text())


def test_excerpts_are_audited_and_leave_out_hidden_reports(db):
    cast = Cast("ams", deidentify=False)
    shown, hidden = cast.add_reports(["Drowsy since noon.", "Seen by a named doctor."])
    cast.study.reports.filter(pk=hidden.pk).update(hidden=True)
    excerpts = show_excerpts(cast.lead, cast.study, [shown.public_id, hidden.public_id])
    assert excerpts == {shown.public_id: "Drowsy since noon."}
    assert cast.study.audit_events.get(event="reports.listed").details["reports"] == [shown.public_id]
