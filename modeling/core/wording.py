"""Training knows questions by key and labels by code. People know them by title and name."""

import re
from collections.abc import Mapping

from annotation.questions.targets import Target


def named(message: str, target: Target) -> str:
    """A stored note about one question, with its title and its labels' names in place of keys and codes."""
    key = re.escape(target.key)
    codes = "|".join(map(re.escape, sorted(target.names, key=len, reverse=True)))

    def name(found: re.Match[str]) -> str:
        return f"{found['noun']} “{target.names[found['code']]}”" if found["noun"] else f"“{target.title}”"

    # What follows tells a code from a count, as in "label 2 more".
    label = rf"(?P<noun>[Ll]abel) (?P<code>{codes})(?= (?:is on|has)|[,.](?!\w))"
    return re.sub(rf"\b(?:(?:Task|Question) {key}(?= )|{label})", name, message)


def named_among(message: str, targets: Mapping[str, Target]) -> str:
    """The same for a refusal, which may be about any number of a study's questions, one after another."""

    def reword(part: str) -> str:
        found = re.match(r"[Qq]uestion (\S+?),? ", part)
        if not (target := targets.get(found[1]) if found else None):
            return part
        return named(part, target).replace(f"question {target.key}", f"question “{target.title}”", 1)

    return "".join(map(reword, re.split(r"(?=\b[Qq]uestion )", message)))
