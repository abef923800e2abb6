"""A small grammar for varied wording.

A rule is a list of templates, of which one is drawn. In a template, `[a|b|]` draws one of its
alternatives, and `{name}` stands for the rule of that name or, if there is none, for a fact.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from random import Random
from typing import Any

Facts = Mapping[str, str]
Rules = Mapping[str, Sequence[str]]

TOKEN = re.compile(r"\{[\w.]+\}|[\[|\]]|[^{\[|\]]+")
ARTICLE_BEFORE_VOWEL = re.compile(r" a (?=[aeio]|8|1[18]\b)")
SENTENCE_START = re.compile(r"\. [a-z]")


class _Fact:
    def __init__(self, name: str) -> None:
        self.name = name

    def expand(self, rng: Random, facts: Facts) -> str:
        return facts[self.name]


class _Choice:
    def __init__(self) -> None:
        self.alternatives: list[list[str | _Choice | _Fact]] = []

    def expand(self, rng: Random, facts: Facts) -> str:
        parts = self.alternatives[int(rng.random() * len(self.alternatives))]
        return "".join([part if isinstance(part, str) else part.expand(rng, facts) for part in parts])


class Grammar:
    def __init__(self, rules: Rules) -> None:
        self._rules = {name: _Choice() for name in rules}
        for name, templates in rules.items():
            for template in templates:
                self._rules[name].alternatives += self._parse(iter(TOKEN.findall(template))).alternatives

    def _parse(self, tokens: Iterator[str]) -> _Choice:
        choice = _Choice()
        choice.alternatives.append([])
        for token in tokens:
            parts = choice.alternatives[-1]
            if token == "]":
                break
            if token == "|":
                choice.alternatives.append([])
            elif token == "[":
                parts.append(self._parse(tokens))
            elif token.startswith("{"):
                parts.append(self._rules.get(token[1:-1]) or _Fact(token[1:-1]))
            else:
                parts.append(token)
        return choice

    def phrase(self, rule: str, rng: Random, facts: Facts) -> str:
        return self._rules[rule].expand(rng, facts)

    def sentences(self, rule: str, rng: Random, facts: Facts) -> str:
        """The rule's text, with capitals and articles made to fit the words that were drawn."""
        text = ARTICLE_BEFORE_VOWEL.sub(" an ", " " + self.phrase(rule, rng, facts)).strip()
        return text[:1].upper() + SENTENCE_START.sub(lambda start: start[0].upper(), text[1:])


def load_wording(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("wording", f"{name}.toml").read_text(encoding="utf-8"))


def flatten(tables: Mapping[str, Any]) -> dict[str, list[str]]:
    """Rules by dotted name, from the nested tables of a wording file."""
    rules: dict[str, list[str]] = {}
    for name, value in tables.items():
        if isinstance(value, dict):
            rules |= {f"{name}.{inner}": templates for inner, templates in flatten(value).items()}
        else:
            rules[name] = [value] if isinstance(value, str) else value
    return rules


def tidy(text: str) -> str:
    """Close the gaps that empty alternatives leave."""
    return "\n".join(" ".join(line.split()) for line in text.strip().split("\n"))
