import json

import pytest
from django.core.management import CommandError

from tests.harness.cast import command
from tests.harness.corpora import corpus


def lines_file(tmp_path, *rows):
    path = tmp_path / "notes.jsonl"
    path.write_text("".join(f"{row if isinstance(row, str) else json.dumps(row)}\n" for row in rows), "utf-8")
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_plain_text_in_and_out(tmp_path, encoding):
    path = tmp_path / "note.txt"
    path.write_bytes("Dr. Muñoz saw her on 3/4/2021.\r\n37 °C".encode(encoding))
    assert command("deid", path) == "Dr. [PROVIDER] saw her on [DATE].\n37 °C"
    assert command("deid", path, "--mode", "generic", "--never", "munoz").startswith(
        "Dr. Muñoz saw her on [PHI]"
    )


def test_lines_keep_their_ids_and_spans_point_into_the_input(tmp_path):
    path = lines_file(tmp_path, {"id": "007", "text": "😀\r\nDr. Lee"}, "", {"id": 8, "text": "\ud800"})
    assert [json.loads(line) for line in command("deid", path).splitlines()] == [
        {"id": "007", "text": "😀\r\nDr. [PROVIDER]", "spans": [{"start": 7, "end": 10, "type": "PROVIDER"}]},
        {"id": 8, "text": "\ufffd", "spans": []},
    ]


@pytest.mark.django_db
def test_surrogates_follow_the_patient_and_repeat_between_runs(tmp_path):
    path = lines_file(tmp_path, *({"patient": who, "text": "Mr. Kowalski, 3/4/2021"} for who in "aab"))
    output = command("deid", path, "--mode", "surrogates")
    first, second, third = (json.loads(line)["text"] for line in output.splitlines())
    assert first == second != third
    assert "Kowalski" not in output
    assert command("deid", path, "--mode", "surrogates") == output


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", b'{"text": "Dr. Lee"}\n{"text": "Dr. Lee', "a.jsonl, row 2: it is not valid JSON"),
        ("a.jsonl", b'{"note": "Dr. Lee"}', 'row 1: it must be an object with a string under "text"'),
        ("a.txt", b"", "a.txt: it is empty"),
        ("a.txt", bytes(range(32)) * 20, "binary"),
        ("a.txt", b"a " * 250_001, "longer than 500,000 characters"),
        ("a.txt", None, "cannot be opened"),
    ],
    ids=["cut short", "no text", "empty", "binary", "too long", "absent"],
)
def test_bad_files_are_refused_without_quoting_them(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(CommandError, match=cause) as refusal:
        command("deid", tmp_path / name)
    assert "Lee" not in str(refusal.value)


def span(text, part, kind):
    return {"start": text.index(part), "end": text.index(part) + len(part), "type": kind}


def test_scores_count_tokens_by_class(tmp_path):
    text = "Dr. Ann Lee's cat, aged 95, ate on 3/4/2021."
    gold = [span(text, "Dr. Ann Lee's", "Person"), span(text, "cat", "Pet"), span(text, "95", "IGNORE")]
    path = lines_file(tmp_path, {"text": text, "spans": gold}, {"text": "No bleed.", "spans": []})
    score = json.loads(command("deid-score", path, "--json", "--errors"))
    assert (score["recall"], score["precision"]) == (2 / 3, 2 / 5)
    assert score["recall_by_class"] == {
        "Person": {"tokens": 2, "recall": 1},
        "Pet": {"tokens": 1, "recall": 0},
    }
    assert (score["leaking_texts"], score["clean_texts"], score["clean_texts_touched"]) == (1, 1, 0)
    assert score["errors"][0] == {"row": 1, "start": 14, "end": 17, "gold": "Pet", "found": None}
    rows = [line.split() for line in command("deid-score", path).splitlines()]
    assert ["Overall", "3", "66.7%"] in rows
    assert ["DATE", "3", "0.0%"] in rows


def test_a_score_with_nothing_to_divide_by_stays_undefined(tmp_path):
    path = lines_file(tmp_path, {"text": "No bleed.", "spans": []})
    assert json.loads(command("deid-score", path, "--json"))["recall"] is None
    assert "undefined" in command("deid-score", path)


@pytest.mark.parametrize(
    ("spans", "cause"), [(None, "needs a list"), ([{"start": 2, "end": 99}], "span 1 needs")]
)
def test_bad_gold_is_refused(tmp_path, spans, cause):
    with pytest.raises(CommandError, match=f"row 1: .*{cause}"):
        command("deid-score", lines_file(tmp_path, {"text": "No bleed.", "spans": spans}))


@pytest.mark.parametrize(
    ("name", "options", "recall", "precision"),
    [
        ("asq-phi", [], 0.99, 0.97),
        ("asq-phi", ["--case", "upper"], 0.90, 0.85),
        ("asq-phi", ["--case", "lower"], 0.90, 0.85),
        ("meddeid", [], 0.95, 0.90),
        ("pii-anon", [], 0.99, 0),
    ],
)
def test_public_gold_sets(name, options, recall, precision):
    score = json.loads(command("deid-score", corpus("deid") / f"{name}.jsonl", "--json", *options))
    assert score["recall"] >= recall
    assert score["precision"] >= precision
    assert score["clean_texts_touched"] <= 0.05 * score["clean_texts"]


def test_distances_count_from_each_lines_date(tmp_path):
    path = lines_file(tmp_path, {"text": "Seen 3/1/2021", "date": "2021-03-04"}, {"text": "Seen 3/1/2021"})
    output = command("deid", path, "--mode", "relative", "--date", "2021-03-02")
    texts = [json.loads(line)["text"] for line in output.splitlines()]
    assert texts == ["Seen [DATE 3 days before]", "Seen [DATE 1 day before]"]
    with pytest.raises(CommandError, match='its "date" must be written as'):
        command("deid", lines_file(tmp_path, {"text": "Seen", "date": "soon"}), "--mode", "relative")
