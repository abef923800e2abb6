"""Models that a lead writes rather than trains, and that therefore need no labels."""

import platform
from collections.abc import Sequence

from modeling.ml.data import Example, Task
from modeling.ml.dataset import Dataset, distinct, fingerprint
from modeling.ml.errors import ModelError
from modeling.ml.model import CERTAIN, Classifier, Head, Model
from modeling.ml.phrase_scorer import PhraseScorer
from modeling.ml.presets import PHRASES, TITLES
from modeling.ml.results import Summary, TaskSummary
from modeling.ml.rule_scorer import RuleScorer, rule_lists
from modeling.ml.rulebook import Rulebook
from modeling.ml.scorers import Scorer
from modeling.ml.settings import Settings
from modeling.ml.vocabulary import Vocabulary


def rules_model(rulebook: Rulebook, dev: Sequence[Example] = ()) -> Model:
    """The rules as a model, scored on `dev`. It holds no word of any report."""
    return written_model(rulebook.tasks, (), dev, Settings(model=PHRASES, rulebook=rulebook))


def written_tasks(tasks: Sequence[Task], settings: Settings) -> list[Task]:
    """The tasks that the settings' model answers with no labels. None, unless it is rules or keywords."""
    if settings.model == PHRASES:
        return [task for task in tasks if task in settings.rulebook.tasks]
    if settings.model == "keywords":
        return [task for task in tasks if rule_lists("keywords", settings.rules.get(task.key))]
    return []


def written_model(
    tasks: Sequence[Task], train: Sequence[Example], dev: Sequence[Example], settings: Settings
) -> Model:
    name, vocabulary, training = settings.model, Vocabulary(()), distinct(train)
    answered = written_tasks(tasks, settings)
    lacking = "phrases" if name == PHRASES else f"list of {TITLES[name]}"
    skipped = {
        task.key: f"Question {task.key} has no {lacking}: write some first."
        for task in tasks
        if task not in answered
    }
    if not answered:
        raise ModelError(" ".join(skipped.values()) or "No question has phrases: write some first.")
    data = Dataset.build(answered, training, vocabulary)
    scorer: Scorer = (
        PhraseScorer(settings.rulebook, tuple(answered))
        if name == PHRASES
        else RuleScorer.fit(name, data, settings.rules)
    )
    heads = {task.key: Head(task, task, name, {name: {name: CERTAIN}}) for task in answered}
    scores = Classifier(vocabulary, {name: [scorer]}, heads).score(dev)
    summary = Summary(
        settings=settings.recorded(),
        fingerprint=fingerprint(train, dev),
        libraries={"python": platform.python_version()},
        device="cpu",
        train_reports=len(training),
        dev_reports=len(distinct(dev, without=training)),
        corpus_reports=0,
        words=0,
        has_patient_ids=True,
        tasks={
            task.key: TaskSummary(
                model=name,
                chosen_by="dev",
                train_cases=dict(zip(task.labels, data.cases(task).tolist(), strict=True)),
                dev=scores[task.key],
                others={},
                selection={},
                attention_from=None,
                evidence_from=name if name == PHRASES else None,
                shows="rules" if name == PHRASES else "model",
            )
            for task in answered
        },
        skipped=skipped,
    )
    return Model(vocabulary, {name: [scorer]}, heads, summary)
