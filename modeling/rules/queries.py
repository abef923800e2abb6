from annotation.models import Study
from modeling.ml.rulebook import Rulebook
from modeling.ml.rules import Rules, shipped_rules
from modeling.models import ModelVersion, Workbench


def current_rules(study: Study) -> ModelVersion | None:
    """The study's phrases and starter rules as a model. None while it has none, or they are off."""
    return Workbench.of(study).current_rules


def rulebook_in(rules: ModelVersion | None) -> Rulebook:
    return Rulebook.from_json(rules.rulebook) if rules and rules.rulebook else Rulebook()


def rules_of(study: Study) -> dict[str, Rules]:
    """The keyword lists by task key: the lead's, or else the shipped ones, for the scheme's labels."""
    edited = {key: Rules.from_json(lists) for key, lists in Workbench.of(study).rules.items()}
    known = shipped_rules() | edited
    rules = {}
    for key, task in study.targets.items():
        lists = known.get(key, Rules())
        keywords, codes = (
            {label: entries for label, entries in by_label.items() if entries and label in task.names}
            for by_label in (lists.keywords, lists.codes)
        )
        if keywords or codes:
            rules[key] = Rules(keywords, codes)
    return rules
