"""A release's dataset card: a README for people, under the front matter that Hugging Face's loader reads."""

from collections.abc import Iterable
from typing import Any

from annotation.formats.record import SPLITS
from annotation.questions import Question, question_of
from annotation.questions.conditions import in_words
from annotation.writers.markdown import plain, quoted, table
from annotation.writers.release_facts import Facts
from annotation.writers.shapes import left_out_sentence

_SOURCES: tuple[str, ...] = ("agreed", "adjudicated", "single", "imported")
_SCOPES = {
    "labelled": "the reports that have at least one final label",
    "complete": "the reports that have a final label for every question",
    "all": "reports whether or not they have a final label",
}
_COEFFICIENTS = {
    "cohen_kappa": "Cohen’s kappa",
    "krippendorff_alpha": "Krippendorff’s alpha",
    "masi_alpha": "Alpha, MASI",
    "icc": "ICC",
}
_FILTERS = {
    "splits": "set",
    "batches": "batch",
    "label_sources": "label source",
    "states": "state",
    "sites": "site",
    "metadata_values": "metadata",
}
_SETS = {"train": "training", "dev": "validation", "test": "test"}
_REPLACEMENTS = {"tags": "typed tags", "generic": "one generic tag", "surrogates": "invented stand-ins"}


def _splits(facts: Facts) -> list[str]:
    return [split for split in SPLITS if facts.counts["reports"].get(split)]


def _questions(facts: Facts) -> dict[str, Question]:
    """Every question, including those whose typed answers the release leaves out."""
    return {task["key"]: question_of(task) for task in facts.tasks}


def front_matter(facts: Facts) -> str:
    """The dataset card's YAML header. It declares the types, which a loader would guess wrongly."""

    def typed(dtype: str, *names: str) -> list[dict[str, Any]]:
        return [{"name": name, "dtype": dtype} for name in names]

    def by_task(*names: str) -> list[dict[str, Any]]:
        answers = [dict([("name", question.key), question.feature]) for question in facts.questions]
        return [{"name": name, "struct": answers} for name in names]

    contents = facts.contents
    features = [
        *typed("string", "id", "patient", "split", *["text"] * contents.text),
        *typed("int64", "text_version"),
        *by_task("labels"),
        {"name": "label_sources", "struct": typed("string", *(question.key for question in facts.questions))},
    ]
    if contents.metadata:
        features.append({"name": "metadata", "struct": typed("string", *contents.metadata)})
    if contents.answers:
        reading = [
            *typed("string", "annotator", "round_kind"),
            *by_task("answers", "blind_answers"),
            *typed("bool", "assisted", "unsure"),
            *typed("int64", "round", "text_version", "guideline_version"),
            *typed("float64", "seconds"),
            {"name": "marks", "list": [*typed("string", "task"), *typed("int64", "start", "end")]},
            {"name": "retired", "list": "string"},
            {"name": "earlier_reports", "list": [*typed("string", "id"), *typed("int64", "text_version")]},
        ]
        features.append({"name": "annotations", "list": reading})
    lines = [
        "---",
        f"pretty_name: {quoted(f'{facts.title} {facts.name}')}",
        "task_categories: [text-classification]",
        f"tags: [medical{', synthetic' * facts.synthetic}]",
        "configs:",
        "- config_name: default",
        "  data_files:",
        *(f"  - {{split: {split}, path: data/{split}.jsonl}}" for split in _splits(facts)),
        "dataset_info:",
        "  features:",
        *(f"  - {quoted(feature)}" for feature in features),
        "---",
    ]
    return "\n".join(lines) + "\n"


def card(facts: Facts) -> str:
    sections = (_opening, _size, _labels, _agreement, _method, _privacy, _use)
    return "\n\n".join(part for section in sections for part in section(facts) if part) + "\n"


def _opening(facts: Facts) -> Iterable[str]:
    yield f"# {plain(facts.title)}, release {plain(facts.name)}"
    if facts.synthetic:
        yield "**This data is synthetic.** It describes no real patient, and its readers may be simulated."
    yield facts.description
    yield f"Frozen on {facts.frozen_at[:10]}. Licence: {plain(facts.licence).rstrip('.') or 'none is given'}."


def _size(facts: Facts) -> Iterable[str]:
    reports, patients = facts.counts["reports"], facts.counts["patients"]
    rows = [(_SETS[split], reports[split], patients.get(split, 0)) for split in _splits(facts)]
    yield "## Size"
    yield table(
        ("Set", "Reports", "Patients"), [*rows, ("all", *map(sum, (reports.values(), patients.values())))]
    )
    choices = {name: list(facts.selection.get(key) or ()) for key, name in _FILTERS.items()}
    choices["set"] = [_SETS[split] for split in choices["set"]]
    questions = _questions(facts)
    for key in sorted(facts.selection.keys() & {"patients", "ids"}):
        choices[f"a list of {key}"] = [f"({len(facts.selection[key]):,})"]
    if phrase := facts.selection.get("phrase"):
        choices[f"the {facts.selection.get('mention', 'mentioned')} phrase"] = [f"“{phrase}”"]
    if since := facts.selection.get("changed_since"):
        choices["a change since"] = [since]
    for key, _, code in (label.partition("=") for label in facts.selection["labels"]):
        choices.setdefault(f"“{questions[key].title}” labelled", []).append(
            f"“{questions[key].names.get(code, code)}”"
        )
    filters = [plain(f"{name} {' or '.join(given)}") for name, given in choices.items() if given]
    yield (
        f"It holds {_SCOPES[facts.selection['scope']]}"
        + (f", filtered by {'; '.join(filters)}." if filters else ".")
        + f" {left_out_sentence(facts.counts['left_out'])}".rstrip()
        + " No patient is in two sets. A report that came without a patient id counts as its own patient."
    )


def _labels(facts: Facts) -> Iterable[str]:
    splits, counts = _splits(facts), facts.counts
    rows = [
        (
            task["title"],
            label["name"],
            label["code"],
            *(counts["labels"].get(task["key"], {}).get(split, {}).get(label["code"], 0) for split in splits),
        )
        for task in facts.tasks
        for label in task["labels"]
    ]
    yield "## Final labels"
    yield table(("Question", "Label", "Code", *(_SETS[split] for split in splits)), rows)
    yield (
        "A final label is *agreed* by the readers, *adjudicated*, given by a *single* reader, "
        "or *imported* from elsewhere."
    )
    used = _SOURCES
    if any("with_model" in by_source for by_source in counts["label_sources"].values()):
        used += ("with_model",)
        yield (
            "A label marked *with_model* is one person's blind reading of a training report, with which a "
            "model agreed in place of a second person. Do not score a model on such labels."
        )
    sources = [
        (
            question.title,
            question.key,
            *(counts["label_sources"].get(question.key, {}).get(s, 0) for s in used),
        )
        for question in facts.questions
    ]
    yield table(("Question", "Column", *used), sources)
    questions = _questions(facts)
    for key, question in questions.items():
        if question not in facts.questions:
            yield plain(f"The typed answers to “{question.title}” are left out.")
        elif question.show_if:
            condition = in_words(questions, key)
            yield plain(f"“{question.title}” applies only when {condition}, and is left out elsewhere.")
    if not all(question.categorical for question in facts.questions):
        yield (
            "A number or a text is null where the report does not state it. A loader also fills in null "
            "for a question with no final label, which then has no source in `label_sources`."
        )


def _figure(statistic: dict[str, Any], form: str) -> str:
    value, low, high = (statistic.get(name) for name in ("value", "low", "high"))
    if value is None:
        return "undefined"
    return f"{value:{form}}" + ("" if low is None or high is None else f" ({low:{form}} to {high:{form}})")


def _agreement(facts: Facts) -> Iterable[str]:
    yield "## Agreement"
    if not any(task["n"] for task in facts.agreement.values()):
        yield "No report had two independent readings, so agreement is unknown."
        return
    yield (
        "Between independent readings, before adjudication, with 95% intervals. It covers every report of "
        "the study that was read twice: the released ones alone would leave out the open disputes."
    )
    given = {name for task in facts.agreement.values() for name in task}
    shown = {name: title for name, title in _COEFFICIENTS.items() if name in given}
    questions = _questions(facts)
    rows = [
        (
            questions[key].title,
            task["n"],
            _figure(task["percent_agreement"], ".1%"),
            *(_figure(task[name], ".3f") if name in task else "–" for name in shown),
        )
        for key, task in facts.agreement.items()
    ]
    yield table(("Question", "Reports", "Agreement", *shown.values()), rows)


def _method(facts: Facts) -> Iterable[str]:
    counts, method = facts.counts, facts.method
    rule = "all of its readers" if method["consensus"] == "unanimity" else "more than half of its readers"
    yield "## How it was labelled"
    if counts["readings"]:
        yield (
            f"Readers: {counts['readers']:,}. Readings: {counts['readings']:,}, of which "
            f"{counts['imported_readings']:,} were imported and {counts['assisted_readings']:,} were made "
            f"with a model’s suggestion on show. A question was agreed when {rule} gave one answer, and "
            "otherwise went to adjudication."
        )
    else:
        yield "The study records no readings of these reports."
    yield from method.get("second_reader", ())
    if method["sampling"]:
        yield "Label shares in a sample that was enriched, stratified or chosen are not prevalences."
        yield table(("How the reports were drawn", "Reports"), method["sampling"].items())
    if method["sections"]:
        yield f"Only these sections were read, where present: {plain(', '.join(method['sections']))}."


def _privacy(facts: Facts) -> Iterable[str]:
    mode = facts.method["deidentification"]
    if not facts.contents.text:
        text = "This release holds no report text."
    elif mode:
        text = (
            f"Identifiers in the text were found automatically and replaced by {_REPLACEMENTS[mode]}. "
            "Some may have been missed, so treat the text as sensitive."
        )
    else:
        text = "The study declared its text free of identifiers, and it was not de-identified again."
    metadata = " Metadata is as it was imported." * bool(facts.contents.metadata)
    typed = " It holds answers that people typed, which are as sensitive as the text." * any(
        question.may_identify for question in facts.questions
    )
    yield "## Privacy"
    yield f"{text}{typed}{metadata} Ids are random. Readers are not named, and their notes are left out."


def _use(facts: Facts) -> Iterable[str]:
    first = _splits(facts)[0]
    held = "ids" + ", text" * facts.contents.text + ", every reader’s answers" * facts.contents.answers
    yield "## Files"
    yield table(
        ("File", "What it holds"),
        [
            ("data/SET.jsonl", f"A line per report: {held} and final labels. Label codes are strings."),
            ("labels.csv", "A row per report: ids and final labels."),
            ("codebook.csv", "What each question's column and each code means."),
            (
                "scheme.toml, guideline.md",
                "The questions with their labels, and the readers’ latest instructions.",
            ),
            ("agreement.json, release.json", "The figures on this card, in full."),
            ("SHA256SUMS", "A checksum of every other file."),
        ],
    )
    yield "The files call the training, validation and test sets `train`, `dev` and `test`."
    yield (
        "```python\nimport datasets, pandas\n\n"
        f'corpus = datasets.load_dataset("{facts.stem}")  # this folder\n'
        f'{first} = pandas.read_json("{facts.stem}/data/{first}.jsonl", lines=True, dtype=False)\n```'
    )
    yield "## Citing it"
    yield (
        f"{plain(facts.title)}, release {plain(facts.name)} ({facts.frozen_at[:10]}). Made with Overread. "
        "Give the zip’s SHA-256 with it, so that others can tell that they hold the same bytes."
    )
