"""Small files of the kinds that hospitals and other tools produce, each of which was once misread."""

import pytest
from django.core.management import CommandError

from annotation import schemes
from annotation.core import keys
from annotation.models import Answer, FinalLabel
from tests.harness.cast import Cast
from tests.harness.corpora import corpus


@pytest.fixture
def field(db, run):
    """Import one of the files into a study of their scheme."""
    folder = corpus("field")
    cast = Cast(schemes.from_file("scheme.toml", (folder / "scheme.toml").read_bytes()))

    def field(name, *options, using="import"):
        return run(cast, (folder / name).read_bytes(), *options, name=name, using=using)

    field.study = cast.study
    return field


def source_id(sealed):
    return keys.decrypt(sealed).decode()


def answers_to_bleed(study):
    """Readings as "report reader code", and imported final labels as "report code"."""
    readings = Answer.objects.filter(annotation__study=study, task__key="bleed").values_list(
        "annotation__report__sealed_source_id", "annotation__annotator__username", "label"
    )
    finals = FinalLabel.objects.filter(report__study=study, task__key="bleed", current=True).values_list(
        "report__sealed_source_id", "label"
    )
    return {" ".join([source_id(sealed), *rest]) for sealed, *rest in [*readings, *finals]}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("shift-labels-no.csv", {"1 0", "2 1", "3 0"}),
        ("shift-labels.csv", {"1 ann 0", "2 ann 1", "3 ann 0"}),
        ("pandas-index-refused.csv", {"1 0", "2 1", "3 0"}),
        ("label-studio-table.csv", {"A5 1 1", "A6 2 0"}),
        ("reviewer-column.csv", {"A1 ann 1", "A1 bob 1", "A1 1", "A2 ann 0"}),
        ("sheet-per-rater.xlsx", {"A1 ann 1", "A1 bob 1", "A1 1", "A2 ann 0", "A3 bob 0"}),
        ("reader-spellings.csv", {"A1 Dr.-Lee 1", "A2 José 1"}),
        ("labels-y-true.csv", {"A1 ann 1", "A2 ann 1"}),
        ("labels-boolean.xlsx", {"A1 1", "A2 0"}),
        ("labels-wide.csv", {"A1 ann 1", "A1 bob 0"}),
        ("redcap-checkboxes.csv", {"1 1", "2 0"}),
        ("label-studio-storage.json", {"A1 ann@example.org 1"}),
    ],
)
def test_labels_reach_the_right_reports_and_readers(field, name, expected):
    field("shift-reports.csv" if name.startswith(("shift", "pandas")) else "reports.csv", "--no-queue")
    field(name, using="import-labels")
    assert answers_to_bleed(field.study) == expected


def test_a_reader_who_is_named_once_is_asked_about(field):
    field("reports.csv")
    with pytest.raises(CommandError, match="--blank-annotator above"):
        field("annotator-not-filled-down.csv", using="import-labels")
    field("annotator-not-filled-down.csv", "--blank-annotator", "above", using="import-labels")
    assert {"A1 ann 1", "A2 ann 0", "A3 ann 0", "A1 bob 1"} == answers_to_bleed(field.study) - {"A1 1"}


def texts(study):
    rows = study.reports.values_list("sealed_source_id", "text_versions__text")
    return {source_id(sealed): text for sealed, text in rows}


@pytest.mark.parametrize(
    ("name", "options", "expected", "patients"),
    [
        ("impression-dropped.csv", [], {"A1": "Scalp swelling.\n\nIMPRESSION:\nAcute subdural."}, 1),
        ("name-column.xlsx", [], {"A1": "[PATIENT] fell. [PATIENT] was confused. Born [DATE]."}, 1),
        ("subject-id.csv", [], {"N1": "No bleed.", "N2": "Small bleed."}, 1),
        (
            "redcap-repeating.csv",
            [],
            {"1": "Acute subdural hematoma.", "1/ct/2": "Postoperative change with no residual blood."},
            1,
        ),
        ("tsv-quote.tsv", [], {"A1": '"Worst headache" per patient. 2" laceration.', "A2": "Normal."}, 2),
        (
            "macroman.csv",
            ["--encoding", "mac-roman"],
            {"A1": "Seen by Dr. [PROVIDER]; temp 38°C; café au lait spots"},
            1,
        ),
        ("zeros-format.xlsx", [], {"000123": "No bleed.", "000124": "Bleed.\nSecond line"}, 2),
        ("id-1e05.csv", [], {"99999": "No bleed.", "100000": "Small bleed."}, 2),
        ("excel-error-text.csv", [], {"A3": "Normal.", "A4": "Fine."}, 2),
        ("literal-backslash-n.csv", [], {"A1": "No bleed.\nSigned by\n[NAME]\n[DATE]"}, 1),
    ],
)
def test_reports_are_stored_whole_and_without_names(field, name, options, expected, patients):
    field(name, *options)
    assert (texts(field.study), field.study.patients.count()) == (expected, patients)


@pytest.mark.parametrize("name", ["mixed-encoding.csv", "macroman.csv", "gb2312.csv"])
def test_an_encoding_that_was_assumed_is_shown(field, run, name):
    field(name)
    assert run.understood["encodings"] == ["windows-1252"]
    assert "Windows-1252 was assumed" in run.understood["notes"][0]


def test_an_encoding_can_be_named(field):
    field("gb2312.csv", "--encoding", "gb2312")
    assert field.study.reports.earliest("pk").originals.get().unseal()["text"] == "头部CT未见出血。"


def test_a_text_that_broke_out_of_its_cell_is_pointed_out(field, run):
    assert field("unquoted-newline.csv") == {"created": 2, "skipped": 1}
    assert "row 3 is short" in run.understood["notes"][0]
