"""The manual against the code: its links, command lines, settings and public Python names."""

import importlib
import re
import shlex
from functools import cache, reduce
from pathlib import Path

import pytest
from django.core.management import CommandError, get_commands, load_command_class
from markdown_it import MarkdownIt

import deid
from config.cli import COMMANDS

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)

COMMAND_LINE = re.compile(r"(?:^|[\s/\\])overread ([a-z][^#>&\n]*)", re.MULTILINE)
# Optional parts, alternatives and repeats, which nobody types.
SYNOPSIS = re.compile(r"[\[|]|\.\.\.")


def text_of(path):
    return path.read_text(encoding="utf-8")


@cache
def tokens(page):
    blocks = MarkdownIt().enable("table").parse(text_of(page))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def links(page):
    targets = (token.attrs.get("href") or token.attrs.get("src") for token in tokens(page))
    return [target for target in targets if target and "://" not in target]


def anchors(page):
    """As GitHub makes them from headings."""
    found = tokens(page)
    titles = [found[index + 1].content for index, token in enumerate(found) if token.type == "heading_open"]
    return [re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles]


def code(page, *kinds):
    return [token.content for token in tokens(page) if token.type in kinds]


@cache
def parser_of(name):
    module = name.replace("-", "_")
    return load_command_class(get_commands()[module], module).create_parser("overread", name)


def fault_in(line, whole):
    """A synopsis, or a mention in a sentence, need only name a real action and real flags."""
    name, *arguments = shlex.split(line)
    if name.replace("-", "_") not in get_commands():
        return "no such command"
    parser = parser_of(name)
    if whole and not SYNOPSIS.search(line):
        try:
            parser.parse_args(arguments)
        except CommandError as error:
            return str(error)
    if parser._subparsers and arguments:
        [actions] = parser._subparsers._group_actions
        if not (parser := actions.choices.get(arguments[0])):
            return "no such action"
    return sorted(set(re.findall(r"--[a-z-]+", line)) - set(parser._option_string_actions))


def public_names():
    table = text_of(DOCS / "api.md").partition("These Python names are public")[2]
    rows = re.findall(r"^\| `([\w.]+)` \|([^|]+)\|", table, re.MULTILINE)
    return {module: re.findall(r"`([\w.]+)`", names) for module, names in rows}


@each_page
def test_every_link_leads_to_its_file_and_heading(page):
    def resolves(link):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchors(target).count(anchor) == 1)

    assert [link for link in links(page) if not resolves(link)] == []


def test_the_readme_leads_to_every_page():
    assert {f"docs/{page.name}" for page in PAGES[1:]} <= set(links(PAGES[0]))


@each_page
def test_every_command_line_is_one_that_the_parser_takes(page):
    faults = {
        line: fault
        for whole, kinds in ((True, ("code_block", "fence")), (False, ("code_inline",)))
        for text in code(page, *kinds)
        for line in COMMAND_LINE.findall(text.replace("\\\n", " "))
        if (fault := fault_in(line, whole))
    }
    assert faults == {}


@pytest.mark.parametrize(
    ("line", "whole"),
    [("agree ct", False), ("cohort clasify", False), ("train ct [--sed N]", True), ("study create ct", True)],
)
def test_a_wrong_command_line_is_noticed(line, whole):
    assert fault_in(line, whole)


def test_every_command_is_in_the_manual():
    lines = [line for page in PAGES for line in COMMAND_LINE.findall(text_of(page).replace("`", "\n"))]
    assert set(COMMANDS) - {line.split()[0] for line in lines} == set()


def test_the_settings_listed_are_those_that_are_read():
    read = re.findall(r'env\.\w+\(\s*"(\w+)"', text_of(ROOT / "config" / "settings.py"))
    composed = re.findall(r"(?<!\$)\$\{(\w+)", text_of(ROOT / "docker-compose.yml"))
    first_cells = "".join(re.findall(r"^\|([^|]+)", text_of(DOCS / "settings.md"), re.MULTILINE))
    assert set(re.findall(r"`(\w+)`", first_cells)) == {*read, *composed}


@each_page
def test_every_benchmark_named_exists(page):
    names = re.findall(r"-m benchmarks\.(\w+)", text_of(page))
    assert [name for name in names if not (ROOT / "benchmarks" / f"{name}.py").exists()] == []


def test_the_public_python_names_import():
    public = public_names()
    assert sorted(public["deid"]) == sorted(deid.__all__)
    for module, names in public.items():
        for name in names:
            assert reduce(getattr, name.split("."), importlib.import_module(module))


def test_the_examples_import_only_public_names():
    examples = "".join(text for page in PAGES for text in code(page, "fence"))
    imports = re.findall(r"^from ([\w.]+) import (.+)", examples, re.MULTILINE)
    assert imports
    for module, names in imports:
        assert set(names.split(", ")) <= set(public_names()[module])
