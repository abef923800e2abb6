"""Writing a version of a prompt, consenting to an endpoint, and ending a prompt's suggestions."""

from collections import defaultdict
from itertools import count

from django.db import transaction

from annotation import audit
from annotation.core.errors import Conflict, Invalid
from annotation.core.locking import lock
from annotation.core.permissions import Actor, as_user, require_role
from annotation.jobs.services import cancel_unfinished
from annotation.models import Report, Role, Split, Study
from annotation.questions import Value
from annotation.reading import suggestions
from annotation.reading.answers import final_labels
from annotation.reading.guidelines import current_guideline
from modeling.core.examples import usable_texts
from modeling.language.endpoints import described
from modeling.language.queries import jobs_of
from modeling.ml.language.prompts import tokens_in, with_examples, write_prompt
from modeling.models import Endpoint, Prompt

MAX_EXAMPLES = 20
MAX_INSTRUCTIONS = 20_000
_EXAMPLES_CONSIDERED = 500
_SHORTEST_REPORT_TOKENS = 100


def add_prompt(
    *, actor: Actor, study: Study, endpoint: Endpoint, instructions: str = "", examples: int = 0
) -> Prompt:
    """A new version, from the scheme and the guideline as they are now. It sends nothing."""
    require_role(actor, study, Role.LEAD)
    instructions = instructions.replace("\r\n", "\n").replace("\0", "").strip()
    if len(instructions) > MAX_INSTRUCTIONS:
        raise Invalid(f"Instructions may have {MAX_INSTRUCTIONS:,} characters at most.", "instructions")
    if not 0 <= examples <= MAX_EXAMPLES:
        raise Invalid(f"A prompt may have from 0 to {MAX_EXAMPLES} examples.", "examples")
    if not endpoint.enabled:
        raise Conflict(f"An administrator has disabled the endpoint {endpoint.name}.")
    with transaction.atomic():
        lock(study)
        guideline, chosen = current_guideline(study), _choose_examples(study, examples)
        text = write_prompt(study.questions, guideline.general, guideline.by_task, instructions)
        _check_fits(endpoint, with_examples(text, list(chosen.values())))
        taken = set(study.suggestion_sources.values_list("name", flat=True))
        name = next(name for number in count(1) if (name := f"prompt-{number}") not in taken)
        prompt = study.prompts.create(
            source=study.suggestion_sources.create(name=name, outside=True, prompted=True),
            endpoint=endpoint,
            guideline=guideline,
            tasks=[task.as_dict() for task in study.scheme.values()],
            instructions=instructions,
            text=text,
            example_count=examples,
            created_by=as_user(actor),
        )
        for text_id, (_, answers) in chosen.items():
            prompt.examples.create(text_version_id=text_id, answers=answers)
        audit.record(actor, "prompt.added", study, source=prompt.source_id, **described(endpoint))
    return prompt


def _check_fits(endpoint: Endpoint, text: str) -> None:
    if (
        tokens := tokens_in(text)
    ) + endpoint.reply_tokens + _SHORTEST_REPORT_TOKENS > endpoint.context_tokens:
        raise Invalid(
            f"The prompt takes about {tokens:,} of the {endpoint.context_tokens:,} tokens that "
            f"{endpoint.name} can hold, and the reply up to {endpoint.reply_tokens:,}, which leaves no room "
            "for a report. Use fewer examples or words, or ask an administrator for a larger context."
        )


def _choose_examples(study: Study, wanted: int) -> dict[int, tuple[str, dict[str, Value]]]:
    """By text version id, train reports that show as many labels as possible. Shorter ones are cheaper."""
    if not wanted:
        return {}
    final = usable_texts(study).filter(
        current=True, report__state=Report.State.FINAL, report__patient__split=Split.TRAIN
    )
    rows = final.order_by("report__public_id").values_list("report", "pk", "text")[:_EXAMPLES_CONSIDERED]
    texts = {report: (text_id, text) for report, text_id, text in rows}
    answers: defaultdict[int, dict[str, Value]] = defaultdict(dict)
    shown: defaultdict[int, set[tuple[str, str]]] = defaultdict(set)
    labels = final_labels(study).filter(report__in=texts).order_by("report", "task")
    for report, key, label in labels.values_list("report", "task__key", "label"):
        # What a reader typed is not served text, and only served text may leave.
        if not (question := study.scheme[key].question).may_identify:
            answers[report][key] = question.decode(label)
            shown[report] |= {(key, code) for code in question.codes(label)}
    if len(answers) < wanted:
        raise Invalid(
            f"Only {len(answers)} training reports have final labels to serve as examples.", "examples"
        )
    chosen, unseen = {}, set[tuple[str, str]]()
    for _ in range(wanted):
        unseen = unseen or {label for report in answers for label in shown[report]}
        report = max(answers, key=lambda each: (len(shown[each] & unseen), -len(texts[each][1])))
        unseen -= shown[report]
        chosen[texts[report][0]] = texts[report][1], answers.pop(report)
    return chosen


@transaction.atomic
def set_consent(*, actor: Actor, study: Study, endpoint: Endpoint, given: bool) -> None:
    """Whether this endpoint may be sent text that is not de-identified. Withdrawing stops runs under way."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    if given and study.endpoint_consents.get_or_create(endpoint=endpoint)[1]:
        audit.record(actor, "endpoint.consent_given", study, **described(endpoint))
    if not given and study.endpoint_consents.filter(endpoint=endpoint).delete()[0]:
        audit.record(actor, "endpoint.consent_withdrawn", study, **described(endpoint))


@transaction.atomic
def stop_prompt(*, actor: Actor, study: Study, prompt: Prompt) -> None:
    """Show readers no more of its suggestions, and send nothing more. Its answers are kept."""
    lock(study)
    require_role(actor, study, Role.LEAD)
    suggestions.retire(study, [prompt.source_id])
    cancel_unfinished(jobs_of(prompt))
    audit.record(actor, "prompt.stopped", study, source=prompt.source_id)
