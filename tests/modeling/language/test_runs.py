"""A study's use of a language model, from the administrator's endpoint to the readers' suggestions."""

import json
import threading
from itertools import permutations

import pytest
from django.core.management import CommandError

import deid
from annotation.audit.sentences import sentences
from annotation.batches.quality import create_quality_batch
from annotation.core.errors import Conflict, Invalid, NotAllowed
from annotation.core.permissions import OPERATOR
from annotation.deid_review.corrections import mend
from annotation.governance.documents import ethics_document
from annotation.governance.ethics_queries import ethics_sheet
from annotation.jobs import dispatch
from annotation.jobs.services import cancel
from annotation.models import AuditEvent, Job, Report
from annotation.reading.suggestions import shown_on, store, unpack
from modeling.language import jobs, runs
from modeling.language.endpoints import add_endpoint, change_endpoint
from modeling.language.prompts import add_prompt, set_consent, stop_prompt
from modeling.language.runs import Run, keep_ahead_of_readers, request_run
from modeling.study_report.services import make_report
from modeling.versions.queries import load
from modeling.versions.services import activate
from tests.harness import chart_review
from tests.harness.cast import Cast, command, finals, run_jobs
from tests.harness.language_server import answers, completion, error, reads_ams


def prompt_for(cast, endpoint, **options):
    set_consent(actor=cast.lead, study=cast.study, endpoint=endpoint, given=not cast.study.deidentify)
    return add_prompt(actor=cast.lead, study=cast.study, endpoint=endpoint, **options)


def start(cast, prompt, scope, **options):
    return request_run(actor=cast.lead, study=cast.study, prompt=prompt, run=Run(scope, **options))


def run(cast, prompt, scope, **options):
    job = start(cast, prompt, scope, **options)
    run_jobs()
    job.refresh_from_db()
    return job


def after_each_answer(monkeypatch, act):
    """The server's threads cannot see the test's transaction, so act from the job's own thread."""
    store = jobs._store
    monkeypatch.setattr(jobs, "_store", lambda *arguments: (store(*arguments), act())[0])


def test_only_an_administrator_adds_an_endpoint_and_its_key_is_never_shown(lab, server):
    with pytest.raises(NotAllowed):
        add_endpoint(actor=lab.lead, name="mine", url=server.url, model="small")
    admin = lab.browser(lab.administrator())
    form = {"name": "local", "url": f"{server.url}/chat/completions", "model": "small", "key": "sk-secret"}
    form |= {"context_tokens": 8000, "reply_tokens": 500, "concurrency": 1, "timeout_seconds": 5}
    assert admin.post("/language-models/", form).status_code == 302
    assert admin.post("/language-models/local/", form | {"key": "", "enabled": "on"}).status_code == 302
    shown = [admin.get(f"/language-models/{path}").text for path in ("", "local/")]
    shown += [command("endpoint", "list"), str(list(AuditEvent.objects.values_list("details")))]
    assert not any("sk-secret" in each for each in shown)
    assert server.requests == []

    server.reply = lambda report: answers(fracture=("yes", "a fracture"))
    assert "well-formed" in command("endpoint", "check", "local")
    assert server.requests[0]["headers"]["Authorization"] == "Bearer sk-secret"


@pytest.mark.parametrize(
    "bad",
    [
        {"url": "localhost/v1"},
        {"url": "ftp://localhost/v1"},
        {"url": "http://localhost:port/v1"},
        {"url": "http://user:secret@localhost/v1"},
        {"url": "http://localhost/v1?key=secret"},
        {"key": "two\nlines"},
        {"name": "local"},
        {"name": "two words"},
        {"concurrency": 0},
        {"reply_tokens": 5000},
    ],
)
def test_a_bad_endpoint_is_refused_by_its_field(endpoint, bad):
    with pytest.raises(Invalid) as refusal:
        add_endpoint(actor=OPERATOR, **{"name": "other", "url": endpoint.url, "model": "small"} | bad)
    assert refusal.value.field in bad


def test_the_key_is_stored_encrypted(endpoint):
    endpoint.refresh_from_db()
    assert b"sk-secret" not in bytes(endpoint.sealed_key)


def test_a_lead_tries_revises_and_compares_by_rest(lab, endpoint, server):
    api = lab.api(lab.lead)

    def post(path, status, **body):
        reply = api.post(lab.api_url(path), body, format="json")
        assert reply.status_code == status, reply.json()
        run_jobs()
        return reply.json()

    assert "consent" in post("prompts/", 201, endpoint="local", examples=2)["blocked"]
    post("prompts/prompt-1/runs/", 409, scope="trial")
    assert server.requests == []
    api.put(lab.api_url("endpoints/local/consent/"), {"consent": True}, format="json")
    post("prompts/prompt-1/runs/", 202, scope="trial", limit=100)
    train = {report.text_versions.get().text for report in lab.train_reports}
    system = server.requests[0]["messages"][0]["content"]
    examples = [json.loads(line) for line in system.splitlines() if line.startswith('{"report"')]
    assert sorted(each["answers"]["ams"] for each in examples) == ["0", "1"]
    assert sorted([*server.reports, *(each["report"] for each in examples)]) == sorted(train)
    wrong = api.get(lab.api_url("prompts/prompt-1/disagreements/")).json()["disagreements"]
    assert sorted(each["text"] for each in wrong) == sorted(t for t in server.reports if "lethargic" in t)
    assert wrong[0]["tasks"] == {"ams": {"final": "1", "suggested": "0", "quotations": [], "unquoted": False}}

    post("prompts/prompt-1/runs/", 202, scope="dev")
    post("prompts/", 201, endpoint="local", instructions="Lethargy counts.")
    server.reply = lambda report: (
        answers(ams=("1", "Lethargic")) if "letharg" in report else reads_ams(report)
    )
    post("prompts/prompt-2/runs/", 202, scope="dev")
    assert server.requests[-1]["messages"][0]["content"].endswith("Lethargy counts.")
    first, second = (api.get(lab.api_url(f"models/prompt-{number}/")).json() for number in (1, 2))
    assert [each["scores"]["dev"]["ams"]["accuracy"] for each in (first, second)] == [0.75, 1.0]
    assert (first["scores"]["dev"]["ams"]["n"], first["origin"]) == (20, "prompt")
    assert first["evaluations"]["dev"]["ams"]["labels"]["1"]["auc"]["value"] is None
    job = post("models/compare/", 202, first="prompt-2", second="prompt-1", split="dev")
    assert Job.objects.get(pk=job["id"]).result["tasks"]["ams"]["difference"]["only_first_right"] == 5

    post("prompts/prompt-2/runs/", 202, scope="test")
    shown = api.get(lab.api_url("prompts/prompt-2/")).json()
    assert shown["matches"] == {"train": {}, "dev": {"ams": {"n": 20, "same": 20}}}
    assert (shown["answered"], shown["prompt_tokens"], lab.study.looks.count()) == (28, 28 * 1500, 0)
    for path in ("", "prompt-1/", "prompt-1/disagreements/"):
        assert lab.browser(lab.lead).get(lab.url(f"models/prompts/{path}")).status_code == 200


def test_only_served_text_leaves_and_the_ethics_sheet_says_so(db, endpoint, server):
    cast = Cast("ams")
    texts = ["Mr. John Smith, phone 617-555-0199, is confused.", "Hidden note.", "Excluded note."]
    _, hidden, excluded = cast.add_reports(texts, queue=False)
    Report.objects.filter(pk=hidden.pk).update(hidden=True)
    Report.objects.filter(pk=excluded.pk).update(excluded=True)
    job = run(cast, prompt_for(cast, endpoint), "all")
    assert (job.queue, job.result["answered"]) == ("language", 1)
    [sent] = server.reports
    assert ("confused" in sent, "Smith" in sent, "0199" in sent) == (True, False, False)
    sheet = ethics_sheet(cast.study)
    [transfer] = sheet["transfers"]
    assert (transfer["actor"], transfer["reports"], transfer["deidentified"]) == ("lead", 1, True)
    assert f"local, at {endpoint.host}" in ethics_document(sheet).as_text()
    told = sentences(cast.study, list(cast.study.audit_events.filter(event="prompt.reports_sent")))
    assert told == [f"lead had 1 report sent to the language model small, at {endpoint.host}."]


def test_turning_deidentification_on_later_does_not_replace_consent(lab, endpoint):
    reply = lab.api(lab.lead).patch(lab.api_url("deid/settings/"), {"deidentify": True}, format="json")
    assert reply.status_code == 200
    lab.study.refresh_from_db()
    with pytest.raises(Conflict, match="consent"):
        start(lab, add_prompt(actor=lab.lead, study=lab.study, endpoint=endpoint), "dev")


@pytest.mark.parametrize("change", ["consent", "endpoint", "example", "cancel"])
def test_a_run_stops_at_once_when_it_is_no_longer_allowed(lab, endpoint, server, monkeypatch, change):
    prompt = prompt_for(lab, endpoint, examples=1)
    job = start(lab, prompt, "dev")
    example = Report.objects.filter(text_versions=prompt.examples.get().text_version)
    acts = {
        "consent": lambda: set_consent(actor=lab.lead, study=lab.study, endpoint=endpoint, given=False),
        "endpoint": lambda: change_endpoint(actor=OPERATOR, endpoint=endpoint, enabled=False),
        "example": lambda: example.update(hidden=True),
        "cancel": lambda: cancel(actor=lab.lead, study=lab.study, job=job),
    }
    after_each_answer(monkeypatch, lambda: len(server.requests) > 2 and acts[change]())
    job = lab.finish(job)
    assert job.state == "cancelled" if change == "cancel" else change in job.error
    assert 2 < len(server.requests) == prompt.source.suggestions.count() <= 4


def test_a_report_that_is_hidden_during_a_run_is_not_sent(lab, endpoint, server, monkeypatch):
    change_endpoint(actor=OPERATOR, endpoint=endpoint, concurrency=1)
    last = Report.objects.filter(pk=lab.dev_reports[-1].pk)
    after_each_answer(monkeypatch, lambda: len(server.requests) == 19 and last.update(hidden=True))
    assert run(lab, prompt_for(lab, endpoint), "dev").result["answered"] == len(server.requests) == 19


def test_a_run_resumes_without_paying_twice(lab, endpoint, server):
    prompt, texts = prompt_for(lab, endpoint), [each.text_versions.get().text for each in lab.dev_reports]
    bad = {texts[0]: error(500), texts[1]: completion("", refusal="No."), texts[9]: error(401)}
    server.reply = lambda report: bad.get(report) or reads_ams(report)
    assert "refused its key" in run(lab, prompt, "dev").error
    failures = lab.api(lab.analyst).get(lab.api_url("prompts/1/failures/")).json()["results"]
    assert {each["id"]: each["cause"] for each in failures} == {
        lab.dev_reports[0].public_id: "server",
        lab.dev_reports[1].public_id: "refused",
    }
    for page in ("", "failures/"):
        assert (
            "refused to answer" in lab.browser(lab.lead).get(lab.url(f"models/prompts/prompt-1/{page}")).text
        )

    bad.clear()
    assert run(lab, prompt, "dev").state == "done"
    assert sorted(server.reports) == sorted([*texts, texts[0], texts[9]])
    assert run(lab, prompt, "dev").result["answered"] == 0
    assert run(lab, prompt, "dev", retry=True).result["answered"] == 1
    assert (server.reports[-1], prompt.source.suggestions.count()) == (texts[1], 20)


def test_no_more_requests_are_made_at_once_than_the_endpoint_allows(lab, endpoint, server):
    change_endpoint(actor=OPERATOR, endpoint=endpoint, concurrency=3)
    together = threading.Barrier(3, timeout=20)
    server.reply = lambda report: (together.wait(), reads_ams(report))[1]
    assert run(lab, prompt_for(lab, endpoint), "dev", limit=18).result["answered"] == 18
    assert server.most_at_once == 3


def test_an_endpoint_that_fails_every_time_is_not_sent_the_whole_study(lab, endpoint, server):
    server.reply = lambda report: completion("Not JSON.")
    assert "20 failures in a row. The reply did not fit" in run(lab, prompt_for(lab, endpoint), "all").error
    assert len(server.requests) <= 21


def test_a_long_run_makes_way_for_a_trial_and_is_one_line_on_the_ethics_sheet(
    lab, endpoint, server, monkeypatch
):
    monkeypatch.setattr(jobs, "TURN_SECONDS", 0)
    long = start(lab, prompt_for(lab, endpoint), "all")
    trial = start(lab, prompt_for(lab, endpoint), "trial", limit=2)
    dispatch.dispatch_once(["language"])
    long.refresh_from_db()
    assert long.result["continued_by"] > trial.pk
    run_jobs()
    assert [each["reports"] for each in ethics_sheet(lab.study)["transfers"]] == [52, 2]
    assert len(server.requests) == 54


def test_a_large_run_shows_its_size_first(lab, endpoint, server, monkeypatch):
    monkeypatch.setattr(runs, "LARGE_REPORTS", 10)
    prompt_for(lab, endpoint)
    size = lab.api(lab.lead).get(lab.api_url("prompts/1/size/?scope=dev")).json()
    with pytest.raises(
        CommandError, match=f"20 reports. That is up to about {size['prompt_tokens']:,} tokens"
    ):
        command("prompt", "run", "ams", "1", "dev")
    browser, url = lab.browser(lab.lead), lab.url("models/prompts/prompt-1/")
    confirm = browser.post(url, {"scope": "dev"}).context["size"]["run"]
    assert "52 reports" in browser.post(url, {"scope": "all", "confirm": confirm}).text
    assert not lab.study.jobs.filter(queue="language").exists()
    assert json.loads(command("prompt", "run", "ams", "1", "dev", "--yes", "--json"))["answered"] == 20
    sent = sum(len(message["content"]) for request in server.requests for message in request["messages"])
    assert size["prompt_tokens"] == pytest.approx(sent / 3, rel=0.02)


def test_an_active_prompt_keeps_ahead_of_readers_on_train_reports_alone(
    new_lab, endpoint, server, monkeypatch
):
    monkeypatch.setattr(runs, "SEATS_AHEAD", 4)
    lab = new_lab(suggestion_policy="all")
    lab.notes(10, "train", queue=True)
    lab.notes(2, "test", "Zebra.", queue=True)
    prompt = prompt_for(lab, endpoint)
    keep_ahead_of_readers()
    assert not lab.study.jobs.filter(queue="language").exists()

    activate(actor=lab.lead, study=lab.study, source=prompt.source)
    for read in range(12):
        keep_ahead_of_readers()
        run_jobs()
        assert len(server.requests) <= read + 4
        seat = lab.claim(lab.ann)
        text, shown = seat.text_version.text, shown_on(seat)
        if "Zebra" in text:
            assert shown is None
        else:
            assert shown["ams"].keys() == {"label", "evidence", "source"}
            quoted = [text[span["start"] : span["end"]] for span in shown["ams"]["evidence"]]
            assert quoted == ["confused and drowsy"] * ("confused" in text)
        lab.submit(lab.ann, seat)
    assert (len(server.requests), any("Zebra" in text for text in server.reports)) == (10, False)

    stop_prompt(actor=lab.lead, study=lab.study, prompt=prompt)
    assert shown_on(lab.claim(lab.bob)) is None


def test_an_active_prompt_rests_after_a_failure(lab, endpoint, server):
    lab.notes(5, "train", queue=True)
    activate(actor=lab.lead, study=lab.study, source=prompt_for(lab, endpoint).source)
    server.reply = lambda report: error(401)
    for _ in range(2):
        keep_ahead_of_readers()
        run_jobs()
    assert lab.study.jobs.filter(queue="language").count() == 1
    assert "refused its key" in lab.browser(lab.lead).get(lab.url("models/")).text


def test_a_lead_who_reads_is_shown_no_disagreement_that_they_could_read_blind(lab, endpoint):
    report = lab.train_reports[3]
    assert "lethargic" in report.text_versions.get().text
    both = lab.join("both", "lead", "annotator")
    create_quality_batch(actor=lab.lead, study=lab.study, kind="calibration", size=100)
    run(lab, prompt_for(lab, endpoint), "trial", limit=100)

    def shown_to(user):
        found = lab.api(user).get(lab.api_url("prompts/1/disagreements/")).json()
        return report.public_id in {each["id"] for each in found["disagreements"]}, found["withheld"]

    assert shown_to(lab.analyst) == (True, False)
    assert shown_to(both) == (False, True)


def test_numbers_ticks_and_texts_are_compared_as_readers_are(db, endpoint, server):
    cast = Cast(chart_review.scheme(), deidentify=False, dev_percent=0, test_percent=0)
    for text in ("A subdural.", "Subdural after a fall."):
        report = chart_review.read(cast, chart_review.SUBDURAL, chart_review.SUBDURAL, text)
    before = finals(report)
    given = {
        "bleed": ("2",),
        "sites": (["sdh", "sah"], "blood"),
        "depth": (8,),
        "shift": (6,),
        "cause": ("fall",),
    }
    server.reply = lambda report: answers(**given)
    run(cast, prompt_for(cast, endpoint, examples=1), "trial")
    assert '"cause": "Fall"' not in server.requests[0]["messages"][0]["content"]
    [found] = json.loads(command("prompt", "disagreements", "own", "1", "--json"))
    assert found["tasks"] == {
        "sites": {"final": ["sdh"], "suggested": ["sdh", "sah"], "quotations": [], "unquoted": True},
        "depth": {"final": 9, "suggested": 8, "quotations": [], "unquoted": False},
    }
    assert finals(report) == before


def test_a_prompt_that_leaves_no_room_for_a_report_is_refused(lab, endpoint):
    with pytest.raises(Invalid, match="no room for a report"):
        prompt_for(lab, endpoint, instructions="Be careful. " * 1000)


def test_a_fast_model_learns_what_only_its_teacher_labelled(lab, endpoint, server):
    prompt = prompt_for(lab, endpoint)
    with pytest.raises(CommandError, match="nothing to teach"):
        command("train", "ams", "--teacher", "prompt-1")
    fillers = map(" ".join, permutations(["fever", "cough", "nausea", "rash", "pain"]))
    texts = [f"Came with {filler}. Is {sign}." for filler in fillers for sign in ("obtunded", "chatty")]
    pool = lab.add_reports(texts, queue=False, split="train")
    lab.add_reports(["Is obtunded."], queue=False, split="test")
    server.reply = lambda report: answers(ams=("1",)) if "obtunded" in report else reads_ams(report)
    said = {each.text_versions.get().pk: {"ams": {"label": "10"[n % 2]}} for n, each in enumerate(pool)}
    store(prompt.source, said)
    run(lab, prompt, "all")
    with pytest.raises(CommandError, match="Only these can learn"):
        command("train", "ams", "--model", "svm", "--teacher", "prompt-1")
    command(
        "train",
        "ams",
        "--model",
        "context-nam",
        "--width",
        "16",
        "--embedding",
        "random",
        "--teacher",
        "prompt-1",
    )
    version = lab.study.model_versions.get()
    assert (version.teacher, version.taught_reports) == (prompt.source, 240)
    assert [each["ams"].label for each in load(version).predict(texts[:2])] == ["1", "0"]
    assert not any(finals(report) for report in pool)
    assert "Taught by" in lab.browser(lab.lead).get(lab.url("models/v1/")).text


def test_a_mend_reaches_a_typed_suggestion_and_nothing_is_paid_for_again(db, endpoint, server):
    cast, text = Cast(chart_review.scheme()), "Struck by the blorfle machine."
    [report] = cast.add_reports([text], queue=False)
    given = {"bleed": ("0",), "shift": (None,), "cause": ("Blorfle machine", "machine")}
    server.reply = lambda report: answers(**given)
    prompt = prompt_for(cast, endpoint)
    run(cast, prompt, "all")
    spans = [deid.Span(text.index("blorfle"), text.index(" machine"), "OTHER")]
    mend(actor=cast.lead, study=cast.study, report=report, spans=spans, text_version=1)
    stored = list(prompt.source.suggestions.order_by("pk"))
    assert {label for each in stored for label in (each.labels["cause"], unpack(each)["cause"]["label"])} == {
        "[OTHER] machine"
    }
    [span] = unpack(stored[-1])["cause"]["evidence"]
    assert stored[-1].text_version.text[span["start"] : span["end"]] == "machine"
    assert (run(cast, prompt, "all").state, len(server.requests)) == ("done", 1)


def test_a_typed_suggestion_is_deidentified_as_a_reader_s_answer_is(db, endpoint, server):
    cast = Cast(chart_review.scheme())
    cast.add_reports(["Struck by a machine."], queue=False)
    server.reply = lambda report: answers(bleed=("0",), shift=(None,), cause=("Machine, call 617-555-0123",))
    prompt = prompt_for(cast, endpoint)
    run(cast, prompt, "all")
    stored = prompt.source.suggestions.get()
    assert stored.labels["cause"] == unpack(stored)["cause"]["label"] == "Machine, call [PHONE]"


def test_a_cohort_and_the_study_report_invent_no_probability_and_give_the_prompt(lab, endpoint):
    lab.notes(2, "train")
    run(lab, prompt_for(lab, endpoint, examples=1, instructions="Be careful."), "all")
    command("cohort", "classify", "ams", "--model-version", "prompt-1")
    lines = lab.api(lab.analyst).get(lab.api_url("cohort/reports/")).json()["results"]
    assert [line["suggestions"]["ams"] for line in lines if line["suggestions"]] == [
        {"source": "prompt-1", "label": label} for label in "01"
    ]
    assert lab.browser(lab.analyst).get(lab.url("cohort/")).status_code == 200

    report = make_report(actor=lab.lead, study=lab.study)
    html, tables = report.as_html().decode(), report.as_json()["tables"]
    assert all(words in html for words in ("TRIPOD-LLM 5c", "Be careful.", "stand-in-2024"))
    assert "Came with" not in html
    assert ["Tokens sent", 54 * 1500] in tables["language-use"]["rows"]
    assert "it answered 54 reports" in report.methods


def test_a_study_with_no_language_model_is_not_asked_for_tripod_llm(lab):
    assert b"TRIPOD-LLM" not in make_report(actor=lab.lead, study=lab.study).as_html()


def test_withdrawing_an_example_s_patient_ends_the_prompt(lab, endpoint):
    prompt = prompt_for(lab, endpoint, examples=1)
    lab.withdraw(prompt.examples.get().text_version.report)
    with pytest.raises(Conflict, match="An example in prompt-1"):
        start(lab, prompt, "test")
