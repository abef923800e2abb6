"""Finding a study's prompts, and what they have answered and cost."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Exists, Max, Min, OuterRef, Q, QuerySet, Sum

from annotation.core.errors import NotFound
from annotation.models import Job, Split, Study, Suggestion
from modeling.core.examples import still_usable
from modeling.ml.language.failures import SENTENCES, Cause
from modeling.ml.language.prompts import with_examples
from modeling.models import Endpoint, Prompt, PromptCall


@dataclass(frozen=True)
class Usage:
    answered: int
    # Reports with an answer whose quotation is not in the text.
    unquoted: int
    # The reports that still have no suggestion, by cause.
    failed: dict[Cause, int]
    # As the endpoint counted them.
    prompt_tokens: int
    reply_tokens: int
    seconds: float
    first: datetime | None
    last: datetime | None

    @property
    def failures(self) -> list[tuple[str, int]]:
        return [(SENTENCES[cause], count) for cause, count in self.failed.items()]


def prompts_of(study: Study) -> QuerySet[Prompt]:
    """The study's prompts, newest first."""
    return study.prompts.select_related("source", "endpoint", "guideline").order_by("-pk")


def prompt_named(study: Study, name: str) -> Prompt:
    """Find a prompt by its name, such as prompt-2, or its number."""
    known = {prompt.name: prompt for prompt in prompts_of(study)}
    if found := known.get(name) or known.get(f"prompt-{name}"):
        return found
    cure = f"The latest is {next(iter(known))}." if known else "A lead can write one."
    raise NotFound(f"This study has no such prompt. {cure}")


def jobs_of(prompt: Prompt) -> QuerySet[Job]:
    return prompt.study.jobs.filter(key=job_key(prompt))


def job_key(prompt: Prompt) -> str:
    """The job key that all of a prompt's runs share, so that two never pay for the same report at once."""
    return f"source {prompt.source_id} ask"


def usage_of(prompt: Prompt) -> Usage:
    totals = prompt.calls.aggregate(
        answered=Count("pk", filter=Q(failure="")),
        unquoted=Count("pk", filter=Q(unquoted=True)),
        prompt_tokens=Sum("prompt_tokens", default=0),
        reply_tokens=Sum("reply_tokens", default=0),
        seconds=Sum("seconds", default=0),
        first=Min("at"),
        last=Max("at"),
    )
    causes = failed_calls(prompt).values_list("failure").annotate(count=Count("pk")).order_by("-count")
    return Usage(**totals, failed={Cause(cause): count for cause, count in causes})


def failed_calls(prompt: Prompt) -> QuerySet[PromptCall]:
    return prompt.calls.exclude(failure="").filter(text_version__current=True)


def has_answered(prompt: Prompt) -> Exists:
    """A condition on text versions: that the prompt has answered them."""
    return Exists(Suggestion.objects.filter(source=prompt.source_id, text_version=OuterRef("pk")))


def whole_text(prompt: Prompt) -> str | None:
    """The prompt as it is sent, or None if one of its examples may no longer be."""
    answers = dict(prompt.examples.order_by("pk").values_list("text_version", "answers"))
    usable = still_usable(list(answers)).filter(current=True, report__patient__split=Split.TRAIN)
    texts = dict(usable.values_list("pk", "text"))
    if len(texts) < prompt.example_count:
        return None
    return with_examples(prompt.text, [(texts[text_id], given) for text_id, given in answers.items()])


def may_hold_identifiers(study: Study) -> bool:
    """Whether de-identification is off or ever was, since turning it on changes no text that is stored."""
    changes = study.audit_events.filter(event="study.deid_changed").values_list("details", flat=True)
    return not study.deidentify or any("deidentify" in details["settings"] for details in changes)


def has_consent(study: Study, endpoint: Endpoint) -> bool:
    return study.endpoint_consents.filter(endpoint=endpoint).exists()


def why_not_runnable(prompt: Prompt, *, identifiable: bool | None = None) -> str:
    """A sentence, if no report may be sent with this prompt. `identifiable` is `may_hold_identifiers`."""
    study, endpoint = prompt.study, prompt.endpoint
    if not endpoint.enabled:
        return f"An administrator has disabled the endpoint {endpoint.name}."
    if identifiable is None:
        identifiable = may_hold_identifiers(study)
    if identifiable and not has_consent(study, endpoint):
        return (
            "This study's reports may not be de-identified, so a lead must first consent to their being "
            f"sent to {endpoint.host}."
        )
    for key, asked in prompt.questions.items():
        now = study.questions.get(key)
        if now is None or (now.json_schema(), now.show_if) != (asked.json_schema(), asked.show_if):
            return f"“{asked.title}” has changed since {prompt.name} was written. Make a new version."
    if whole_text(prompt) is None:
        return f"An example in {prompt.name} has since been corrected, hidden or erased. Make a new version."
    return ""
