"""Tags and filters that every template has."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from django import template
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from annotation.core.counts import COUNTED
from annotation.jobs.queries import wait_of
from annotation.models import FinalLabel, Role, Task, User
from annotation.text import markup

register = template.Library()

_PLAIN = {
    "train": "training",
    "Train": "Training",
    "dev": "validation",
    "Dev": "Validation",
    "Task": "Question",
    "Look": "Use",
    "Largest frame": "Drawn from, at most",
    "Macro F1": "Average F1",
    "macro F1": "average F1",
    "NAM": "Attention model",
}
_STORED_WORDS = re.compile(rf"\b(?:{'|'.join(_PLAIN)})\b")


class Destination(NamedTuple):
    title: str
    url_name: str
    roles: tuple[Role, ...] = ()


_LEAD, _RESULTS = (Role.LEAD,), (Role.LEAD, Role.ANALYST)
_SETUP = [
    Destination("Settings", "settings", _LEAD),
    Destination("Questions", "scheme", _LEAD),
    Destination("Members", "members", _LEAD),
    Destination("Sections", "sections", _LEAD),
    Destination("De-identification", "deid", _LEAD),
    Destination("Jobs", "jobs", _LEAD),
    Destination("Audit trail", "audit", _LEAD),
    Destination("Ethics and closing", "ethics", _LEAD),
]
_MAIN = [
    Destination("Overview", "study"),
    Destination("Read", "read", (Role.ANNOTATOR,)),
    Destination("Adjudicate", "disputes", (Role.ADJUDICATOR,)),
    Destination("Import", "imports", _LEAD),
    Destination("Batches", "batches", _LEAD),
    Destination("Reports", "reports", (*_RESULTS, Role.ADJUDICATOR)),
    Destination("Agreement", "agreement", _RESULTS),
    Destination("Models", "models", _RESULTS),
    Destination("Cohort", "cohort", _RESULTS),
    Destination("Export", "exports", _RESULTS),
    Destination("Study report", "study-report", _RESULTS),
    Destination("Guideline", "guideline"),
]


def _links(request: Any, destinations: list[Destination]) -> list[dict[str, Any]]:
    links = []
    for title, url_name, roles in destinations:
        if request.study.closed and url_name in ("read", "disputes"):
            continue
        if not roles or any(request.membership.holds(role) for role in roles):
            url = reverse(url_name, args=[request.study.slug])
            current = request.path == url if url_name == "study" else request.path.startswith(url)
            links.append({"title": title, "url": url, "current": current})
    return links


@register.inclusion_tag("navigation.html")
def study_navigation(request: Any) -> dict[str, Any]:
    main, setup = _links(request, _MAIN), _links(request, _SETUP)
    in_setup = any(link["current"] for link in setup)
    if setup:
        main.append({"title": "Set up", "url": setup[0]["url"], "current": in_setup})
    current = next((link["title"] for link in (*setup, *main) if link["current"]), "")
    return {"main": main, "setup": setup if in_setup else [], "current": current}


@register.simple_tag(takes_context=True)
def study_url(context: template.RequestContext, name: str, *arguments: object) -> str:
    """`{% url %}` for an address within the current study."""
    return reverse(name, args=[context["request"].study.slug, *arguments])


@register.simple_tag(takes_context=True)
def people(context: template.RequestContext, user_names: str | list[str]) -> str:
    """The display name of one of the study's readers, or of a pair."""
    request = context["request"]
    if not hasattr(request, "display_names"):
        members = User.objects.filter(memberships__study=request.study)
        request.display_names = {user.username: user.display_name for user in members}
    names = [user_names] if isinstance(user_names, str) else user_names
    return " and ".join(request.display_names.get(name, name) for name in names)


register.filter(wait_of)


@register.filter
def at(mapping: Mapping[Any, Any], key: object) -> Any:
    return mapping.get(key, "")


@register.filter
def plain(stored: object) -> str:
    """A set's name or a column's heading, which programs rely on, in the words that pages use."""
    return _STORED_WORDS.sub(lambda word: _PLAIN[word[0]], str(stored))


@register.filter
def in_words(final: FinalLabel, task: Task) -> str:
    return task.question.display(final.label)


@register.filter
def or_more(count: int) -> str:
    """Format a count that stops at a limit, as in "1,000 or more"."""
    return f"{count:,} or more" if count >= COUNTED else f"{count:,}"


@register.filter
def percent(share: float | None, digits: int = 0) -> str:
    return "–" if share is None else f"{share:.{digits}%}"


@register.filter
def duration(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 100 * 60 else f"{seconds / 3600:,.1f} h"


@register.filter
def report_text(text: str) -> SafeString:
    return mark_safe(markup.report_html(text))


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(markup.markdown_html(text))


@register.filter
def changed_from(after: str, before: str) -> SafeString:
    return mark_safe(markup.difference_html(before, after))


@register.filter
def excerpt(text: str) -> str:
    return str(markup.excerpt_of(text))
