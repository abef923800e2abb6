from collections.abc import Iterable, Mapping
from typing import Any, cast

from django import template
from django.utils.safestring import SafeString, mark_safe

from annotation.models import Job, SuggestionSource
from annotation.stats.shapes import Statistic
from annotation.stats.svg import Canvas
from annotation.stats.wording import number
from annotation.templatetags.agreement import figure
from modeling.core.wording import named
from modeling.ml.presets import TITLES
from modeling.versions.kinds import kind_of

register = template.Library()
register.filter(kind_of)
register.filter(named)


@register.filter
def title_of(source: SuggestionSource) -> str:
    return kind_of(source).title


@register.filter
def estimate(statistic: Mapping[str, Any]) -> str:
    """A score over its interval."""
    return figure(cast(Statistic, {"low": None, "high": None, "reason": "", **statistic}))


@register.filter
def score(value: object) -> str:
    return number(value) if isinstance(value, float) else "–" if value in (None, "") else str(value)


@register.filter
def model_title(name: object) -> str:
    return TITLES.get(str(name), str(name))


@register.filter
def under_way(jobs: Iterable[Job]) -> bool:
    return any(not job.finished for job in jobs)


@register.filter
def svg(canvas: Canvas) -> SafeString:
    """Mark a plot as safe HTML. The canvas has already escaped its text."""
    return mark_safe(canvas.inline())
