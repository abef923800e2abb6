from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.core.permissions import OPERATOR
from annotation.studies.queries import study_named
from modeling.management.base import JobCommand, open_file
from modeling.ml.presets import AUTO, DEFAULT_ENCODER, EMBEDDING_METHODS, MODEL_NAMES
from modeling.training.embeddings import supply_vectors
from modeling.training.services import CHOICES, request_training
from modeling.versions.queries import source_named, version_named
from modeling.versions.score_queries import scorecards_of


class Command(JobCommand):
    help = "Train a model on the study's final labels. It becomes active if it is no worse on dev."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--model", default=AUTO, help=f"one of {', '.join(MODEL_NAMES)}")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--embedding", help=f"one of {', '.join(EMBEDDING_METHODS)}")
        parser.add_argument("--vectors", type=Path, metavar="FILE", help="word vectors of your own")
        parser.add_argument("--width", type=int, help="of the word vectors")
        parser.add_argument("--attention-filters", type=int, metavar="N")
        parser.add_argument("--max-epochs", type=int, metavar="N")
        parser.add_argument(
            "--network-per-task", dest="shared_encoder", action="store_false", help="rather than one for all"
        )
        parser.add_argument(
            "--encoder",
            metavar="NAME",
            help="a pretrained encoder's hub name or folder. With auto it competes; with --model encoder it "
            f"defaults to the study's last, or else {DEFAULT_ENCODER}",
        )
        parser.add_argument(
            "--fine-tune", action="store_true", help="train the encoder itself, which is slow"
        )
        parser.add_argument(
            "--test", action="store_true", help="score on the test split; the look is counted"
        )
        parser.add_argument(
            "--teacher",
            metavar="MODEL",
            help="also learn from its labels on the train pool: prompt-2, v3 or outside-7",
        )
        parser.add_argument("--json", action="store_true")

    def handle(self, *arguments: Any, **options: Any) -> None:
        study, vectors = study_named(options["study"]), None
        if options["vectors"]:
            with open_file(options["vectors"]) as content:
                vectors = supply_vectors(actor=OPERATOR, study=study, content=content)
        choices = {name: options[name] for name in CHOICES}
        if options["encoder"] and Path(options["encoder"]).is_dir():
            # A worker may have been started in another folder.
            choices["encoder"] = str(Path(options["encoder"]).resolve())
        teacher = source_named(study, options["teacher"]) if options["teacher"] else None
        job = request_training(
            actor=OPERATOR,
            study=study,
            choices=choices,
            vectors=vectors,
            test=options["test"],
            teacher=teacher,
        )
        result = self.result_of(job)

        for sentence in result["skipped"].values():
            self.note(sentence)
        for key, task in result["tasks"].items():
            for sentence in filter(None, [task["reason"], *task["notes"]]):
                self.note(f"{key}: {sentence}")
        if options["test"]:
            card = scorecards_of(version_named(study, result["version"]).source)["test"]
            for key, evaluation in card.evaluations.items():
                for sentence in evaluation["warnings"]:
                    self.note(f"{key}, test: {sentence}")
            self.note(f"Looks at the test split so far: {study.looks.count()}.")
        if options["json"]:
            self.note(result["verdict"])
            self.print_json(result)
        else:
            self.stdout.write(f"Version {result['version']} is trained. {result['verdict']}\n\n")
            self.print_table(_rows(result["tasks"]))


def _rows(tasks: dict[str, Any]) -> list[list[object]]:
    rows: list[list[object]] = [["Task", "Model", "Split", "Reports", "Accuracy", "Macro F1"]]
    for key, task in tasks.items():
        scores = [(f"{task['model']} (served)", split, task.get(split)) for split in ("dev", "test")]
        scores += [(name, "dev", score) for name, score in task["baselines"].items()]
        rows += [
            [key, name, "train+dev" if s.get("with_train") else split, s["n"], s["accuracy"], s["macro_f1"]]
            for name, split, s in scores
            if s
        ]
    return rows
