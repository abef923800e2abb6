from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.core.permissions import OPERATOR
from annotation.management.downloads import save
from annotation.models import Split, Study
from annotation.studies.queries import study_named
from modeling.management.base import JobCommand, open_file
from modeling.sharing import services as sharing
from modeling.sharing.queries import prepared_differently, warnings_before_sharing
from modeling.versions.comparisons import contender_named, request_comparison
from modeling.versions.queries import source_named, version_named
from modeling.versions.score_queries import macro_f1_of, registry, rules_entry, scorecards_of
from modeling.versions.scores import request_scoring
from modeling.versions.serializers import listed
from modeling.versions.services import activate


class Command(JobCommand):
    help = "List, activate, score, compare and share a study's model versions."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)

        def action(name: str, purpose: str, subject: str = "") -> CommandParser:
            added: CommandParser = actions.add_parser(name, help=purpose, description=purpose)
            added.add_argument("study")
            if subject:
                added.add_argument("model", metavar="V", help=subject)
            return added

        either, version = "a version's number, rules, or an outside model's name", "a version's number"
        action("list", "every version and outside model").add_argument("--json", action="store_true")
        action("activate", "show readers this model's suggestions; an older version rolls back", either)
        score = action("score", "score on today's dev labels, and on train labels that it never saw", either)
        score.add_argument(
            "--test", action="store_true", help="on the test split instead; the look is counted"
        )
        score.add_argument("--json", action="store_true")
        compare = action(
            "compare", "the paired difference between two models", f"{either}; 3:svm is a baseline"
        )
        compare.add_argument("other", metavar="OTHER", help="the model to subtract")
        compare.add_argument("--test", action="store_true", help="on the test split; the look is counted")
        compare.add_argument("--json", action="store_true")
        action("vocabulary", "print the words that a bundle would hold", version)
        export = action("export", "write a bundle for another installation", version)
        export.add_argument("--output", type=Path, metavar="FILE", required=True)
        export.add_argument(
            "--strike", nargs="+", action="extend", default=[], metavar="WORD", help="leave out"
        )
        action("import", "add a bundle as a version, scored on dev").add_argument("file", type=Path)

    def handle(self, *arguments: Any, **options: Any) -> None:
        getattr(self, f"_{options['action']}")(study_named(options["study"]), options)

    def _list(self, study: Study, options: dict[str, Any]) -> None:
        entries = [listed(**entry) for entry in registry(study)]
        rules = [listed(**entry) for entry in filter(None, [rules_entry(study)])]
        if options["json"]:
            self.print_json(
                {"models": entries, "rules": next(iter(rules), None), "test_looks": study.looks.count()}
            )
        elif not entries + rules:
            self.note(f"There is no model yet. Train one with `overread train {study.slug}`.")
        else:
            rows = [
                [
                    entry["name"],
                    ", ".join(flag for flag in ("active", "flagged") if entry[flag]),
                    entry["origin"],
                    *(macro_f1_of(entry["scores"].get("dev", {}).get(key, {})) for key in study.targets),
                ]
                for entry in entries + rules
            ]
            self.print_table([["Model", "State", "Origin", *(f"{key} F1" for key in study.targets)], *rows])

    def _activate(self, study: Study, options: dict[str, Any]) -> None:
        source = source_named(study, options["model"])
        activate(actor=OPERATOR, study=study, source=source)
        self.stdout.write(f"{source.name} is active.")

    def _score(self, study: Study, options: dict[str, Any]) -> None:
        source, split = source_named(study, options["model"]), Split.TEST if options["test"] else Split.DEV
        scores = self.result_of(request_scoring(actor=OPERATOR, study=study, source=source, split=split))[
            "scores"
        ]
        for key, evaluation in scorecards_of(source)[split].evaluations.items():
            for sentence in evaluation["warnings"]:
                self.note(f"{key}: {sentence}")
        if options["json"]:
            self.print_json({"tasks": {key: {split: score} for key, score in scores.items()}})
        else:
            self._print_scores(split, scores)

    def _compare(self, study: Study, options: dict[str, Any]) -> None:
        first, second = (contender_named(study, options[name]) for name in ("model", "other"))
        split = Split.TEST if options["test"] else Split.DEV
        job = request_comparison(actor=OPERATOR, study=study, first=first, second=second, split=split)
        result = self.result_of(job)
        rows: list[list[object]] = [
            ["Task", "Reports", "Measure", *result["titles"], "Difference", "Low", "High"]
        ]
        for key, found in result["tasks"].items():
            difference = found["difference"]
            for sentence in difference["warnings"]:
                self.note(f"{key}: {sentence}")
            for name in ("accuracy", "macro_f1", "kappa"):
                values = (found[side][name]["value"] for side in ("first", "second"))
                interval = map(difference[name].get, ("value", "low", "high"))
                rows.append([key, difference["n"], name, *values, *interval])
        if options["json"]:
            self.print_json(result)
        else:
            self.print_table(rows)

    def _vocabulary(self, study: Study, options: dict[str, Any]) -> None:
        version = version_named(study, options["model"])
        self.stdout.write("\n".join(sharing.review_vocabulary(actor=OPERATOR, study=study, version=version)))

    def _export(self, study: Study, options: dict[str, Any]) -> None:
        version = version_named(study, options["model"])
        self.result_of(
            sharing.request_bundle(actor=OPERATOR, study=study, version=version, strike=options["strike"])
        )
        version.refresh_from_db()
        with sharing.open_bundle(actor=OPERATOR, study=study, version=version)[1] as content:
            save([content.read()], options["output"])
        for sentence in warnings_before_sharing(study, version):
            self.note(sentence)
        self.note(f"`overread model vocabulary {study.slug} {version.number}` prints the vocabulary.")
        self.stdout.write(f"Version {version.number} is in {options['output']}.")

    def _import(self, study: Study, options: dict[str, Any]) -> None:
        with open_file(options["file"]) as content:
            job = sharing.request_import(actor=OPERATOR, study=study, content=content)
        result = self.result_of(job)
        number = result["version"]
        if prepared_differently(study, version_named(study, number)):
            self.note("It learnt from text that was de-identified or cut otherwise than this study's.")
        self.stdout.write(
            f"Imported as version {number}. To use it: overread model activate {study.slug} {number}\n\n"
        )
        self._print_scores(Split.DEV, {key: task["dev"] for key, task in result["tasks"].items()})

    def _print_scores(self, split: str, scores: dict[str, Any]) -> None:
        rows = [
            [
                key,
                "train+dev" if score.get("with_train") else split,
                score["n"],
                score["accuracy"],
                score["macro_f1"],
            ]
            for key, score in scores.items()
        ]
        self.print_table([["Task", "Split", "Reports", "Accuracy", "Macro F1"], *rows])
