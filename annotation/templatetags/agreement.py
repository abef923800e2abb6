from django import template
from django.utils.html import format_html

from annotation.stats.shapes import Statistic
from annotation.stats.wording import Unit, interval, number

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
