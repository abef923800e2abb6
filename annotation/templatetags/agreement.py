from django import template
from django.utils.html import format_html

from annotation.stats.shapes import Statistic
from annotation.stats.wording import Unit, interval, number, strength_of

register = template.Library()


@register.simple_tag
def figure(statistic: Statistic, unit: Unit = "coefficient", *, n: bool = False) -> str:
    """A value over its interval and, where its row does not give it, its n. Or "undefined", and why."""
    if statistic["value"] is None:
        return format_html(
            '<span class="figure undefined">undefined <small>{}</small></span>', statistic["reason"]
        )
    return format_html(
        '<span class="figure">{} <small>{}</small>{}</span>',
        number(statistic["value"], unit),
        interval(statistic, unit),
        format_html(" <small>n = {}</small>", f"{statistic['n']:,}") if n else "",
    )


@register.simple_tag
def strength(kappa: Statistic) -> str:
    """A kappa in a word, with a warning where its interval is wider than two of those words' bands."""
    value, low, high = kappa["value"], kappa.get("low"), kappa.get("high")
    if value is None:
        return ""
    doubt = ", but uncertain" if low is None or high is None or high - low > 0.4 else ""
    return format_html('<div class="help">{}{}</div>', strength_of(value), doubt)
