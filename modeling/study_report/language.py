"""A language model's prompt, use and cost, as TRIPOD-LLM asks for them."""

from django.db.models import Count, Max, Min, Q

from annotation.models import Split, SuggestionSource
from annotation.stats.wording import plural
from annotation.writers.documents import Cell, PrintedTable
from modeling.language.queries import Usage, prompts_of, usage_of
from modeling.language.trials import matches_of
from modeling.models import Prompt
from modeling.study_report.parts import Blank, Part, Subject, listed
from modeling.versions.kinds import kind_of

TITLE = "The language model"


def prompt_behind(source: SuggestionSource | None) -> Prompt | None:
    """The prompt that the report is about, or that taught the model which it is about."""
    if source and (version := kind_of(source).version):
        source = version.teacher
    return kind_of(source).prompt if source else None


def part(subject: Subject) -> Part | None:
    prompt = prompt_behind(subject.source)
    if prompt is None:
        return None
    usage, endpoint, versions = usage_of(prompt), prompt.endpoint, list(prompts_of(subject.study))[::-1]
    examples = f"{plural(prompt.example_count, 'example')} from the training set"
    settings = "its default temperature" if endpoint.reasoning else "temperature 0"
    methods = [
        f"The language model {endpoint.model} was asked about one report at a time, through an "
        f"OpenAI-compatible API, at {settings} and with replies of up to {endpoint.reply_tokens:,} tokens.",
        Blank("The model's maker, version and last date of training, and what it ran on."),
        f"Its prompt held the questions, version {prompt.guideline.version} of the readers' guideline"
        f"{', further instructions' * bool(prompt.instructions)} and {examples}. Its reply was constrained "
        "by a JSON schema to an answer and quotations for each question, and was checked against the "
        "allowed answers. Each quotation was looked for in the report. No probability or threshold was "
        "used.",
        f"It was one of {len(versions):,} versions." if len(versions) > 1 else "It was the only version.",
        Blank("How the prompt was developed, and why this version was chosen."),
    ]
    if usage.first and usage.last:
        days = listed(dict.fromkeys(f"{day:%Y-%m-%d}" for day in (usage.first, usage.last)))
        methods.append(
            f"{'Between' if ' and ' in days else 'On'} {days} it answered "
            f"{plural(usage.answered, 'report')}, {usage.unquoted:,} of them with a quotation that was not "
            f"in the report. It gave no usable answer on {sum(usage.failed.values()):,}, which its scores "
            "leave out."
        )
    tables = [_use(prompt, usage), _by_split(prompt), _matches(prompt), _versions(versions), _text(prompt)]
    return Part("language", TITLE, [f"This is about {prompt.name}."], tables, methods)


def _use(prompt: Prompt, usage: Usage) -> PrintedTable:
    served = prompt.calls.exclude(served_model="").values_list("served_model", flat=True).distinct()
    failures: list[list[Cell]] = [[f"Not answered: {sentence}", count] for sentence, count in usage.failures]
    rows: list[list[Cell]] = [
        ["Model that was asked for", prompt.endpoint.model],
        ["Model as the endpoint named it", ", ".join(sorted(served[:10])) or None],
        ["Reports answered", usage.answered],
        ["Of those, with a quotation that is not in the report", usage.unquoted],
        *failures,
        ["Tokens sent", usage.prompt_tokens],
        ["Tokens received", usage.reply_tokens],
        ["Seconds, summed over requests", round(usage.seconds)],
    ]
    notes = ["The methods give the endpoint's settings of today. The audit trail says if they were changed."]
    return PrintedTable("language-use", "The language model's use", ["What", "Value"], rows, notes=notes)


def _by_split(prompt: Prompt) -> PrintedTable:
    year, split = "text_version__report__year", "text_version__report__patient__split"
    found = prompt.calls.values_list(split).annotate(
        asked=Count("pk"), answered=Count("pk", filter=Q(failure="")), oldest=Min(year), newest=Max(year)
    )
    rows: list[list[Cell]] = [
        [Split(name).label, asked, answered, *(year and str(year) for year in years)]
        for name, asked, answered, *years in sorted(found, key=lambda row: Split.values.index(row[0]))
    ]
    columns = ["Set", "Reports asked about", "Answered", "Year of the oldest", "Year of the newest"]
    return PrintedTable("language-reports", "The reports that it read", columns, rows)


def _matches(prompt: Prompt) -> PrintedTable:
    rows: list[list[Cell]] = [
        [prompt.study.scheme[key].title, found.n, found.same]
        for key, found in matches_of(prompt, Split.DEV).items()
    ]
    title, columns = (
        "Its answers against the final labels, on the validation set",
        ["Question", "Answers", "In agreement"],
    )
    notes = ["Numbers and texts agree as they would between two readers."]
    return PrintedTable("language-agreement", title, columns, rows, notes=notes)


def _versions(versions: list[Prompt]) -> PrintedTable:
    def asked(prompt: Prompt, split: str) -> int:
        return prompt.calls.filter(text_version__report__patient__split=split).count()

    rows: list[list[Cell]] = [
        [
            each.name,
            each.endpoint.model,
            each.guideline.version,
            each.example_count,
            *(asked(each, split) for split in Split.values),
        ]
        for each in versions
    ]
    columns = ["Version", "Model", "Guideline", "Examples", *(f"{each} reports" for each in Split.labels)]
    return PrintedTable(
        "language-versions", "Every version of the prompt, and what it read", columns, rows, words=2
    )


def _text(prompt: Prompt) -> PrintedTable:
    rows: list[list[Cell]] = [[line] for line in prompt.text.splitlines() if line.strip()]
    notes = ["Its examples are left out, since they are patients' reports."] * bool(prompt.example_count)
    return PrintedTable("language-prompt", "The prompt", ["Line"], rows, notes=notes)
