"""A model made ready to share: its file, with the scheme, the preprocessing and a model card."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from annotation.text import tokens
from modeling.ml import archive, files
from modeling.ml.card import model_card
from modeling.ml.data import Task
from modeling.ml.errors import ModelError
from modeling.ml.evaluation import Evaluation
from modeling.ml.model import Model
from modeling.ml.vocabulary import Vocabulary


@dataclass(frozen=True, repr=False)
class Bundle:
    name: str
    model: Model
    scheme: Mapping[str, Any]
    preprocessing: Mapping[str, Any]  # what was done to the text before the model saw it
    card: str  # Markdown, by whoever made the bundle

    def check_fits(self, tasks: Sequence[Task]) -> None:
        """Refuse unless a study with these tasks asks everything that the model answers, with its labels."""
        asked = {task.key: task.labels for task in tasks}
        for task in self.model.tasks:
            if task.key not in asked:
                raise ModelError(f"The bundle answers the question {task.key}, which this study lacks.")
            if set(task.labels) != set(asked[task.key]):
                raise ModelError(
                    f"For question {task.key}, the bundle has the labels {', '.join(task.labels)} "
                    f"and this study has {', '.join(asked[task.key])}."
                )

    def check_meanings(self, names: Mapping[str, Mapping[str, str]]) -> None:
        """Refuse unless each code has the same name here as in `names`, which is by task and code.

        Codes alone could fit a study in which they mean the opposite.
        """
        try:
            ours = {
                (task["key"], label["code"]): str(label["name"])
                for task in self.scheme.get("tasks", ())
                for label in task["labels"]
            }
        except (KeyError, TypeError):
            raise ModelError(
                "The bundle's questions are damaged. Ask its maker to export it again."
            ) from None
        for task in self.model.tasks:
            for code in task.labels:
                here, there = ours.get((task.key, code)), names[task.key][code]
                if here and here.casefold().split() != there.casefold().split():
                    raise ModelError(
                        f"For question {task.key}, the code {code} means “{here}” in the bundle and "
                        f"“{there}” in this study. If those mean the same, reword the label under Questions "
                        "and import "
                        "again."
                    )


def export_bundle(
    model: Model,
    *,
    name: str,
    scheme: Mapping[str, Any],
    preprocessing: Mapping[str, Any],
    evaluations: Mapping[str, Mapping[str, Evaluation]] | None = None,
    drop_words: Collection[str] = (),
) -> bytes:
    """Pack a model for sharing. `evaluations` go on its card, and `drop_words` become unknown words."""
    if "obeid-svm" in model.names:
        raise ModelError(
            "This version cannot be shared: its RBF SVM holds the word counts of single reports. "
            "Train one without obeid-svm."
        )
    struck = {tokens.normalise(token) for word in drop_words for token in tokens.split(word)}
    dropped = struck.intersection(model.words)
    # A blanked word keeps its place, under a name that no text can be split into.
    words = [f"<removed {number}>" if word in dropped else word for number, word in enumerate(model.words)]
    card = model_card(name, model.summary, scheme, preprocessing, evaluations or {}, len(dropped))
    return archive.pack(
        files.KIND,
        {
            "README.md": card.encode("utf-8"),
            "bundle.json": archive.dump_json(
                {"name": name, "scheme": scheme, "preprocessing": preprocessing}
            ),
            **files.model_members(replace(model, vocabulary=Vocabulary(words))),
        },
    )


def load_bundle(source: bytes | str | Path) -> Bundle:
    with files.opened(source) as stream, archive.unpack(files.KIND, stream) as members:
        if "bundle.json" not in members:
            raise ModelError("This is a stored model, not a bundle. Export it from its study first.")
        about = json.loads(members["bundle.json"])
        return Bundle(
            name=str(about["name"]),
            model=files.model_from(members),
            scheme=dict(about["scheme"]),
            preprocessing=dict(about["preprocessing"]),
            card=members["README.md"].decode("utf-8"),
        )
