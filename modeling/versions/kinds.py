"""What differs between the kinds of model that a study lists. The rest of the app asks `kind_of`."""

from typing import TYPE_CHECKING

from annotation.models import Split, SuggestionSource
from modeling.models import ModelVersion, Prompt
from modeling.versions.queries import file_content, load

if TYPE_CHECKING:
    from modeling.ml.predictor import Predictor


class Kind:
    """An outside model, of which only its stored suggestions are known. The other kinds add to this."""

    origin = "outside"
    noun = "an outside model"
    version: ModelVersion | None = None
    prompt: Prompt | None = None
    # The study cannot know which reports such a model has seen.
    made_elsewhere = True
    # Whether it was chosen or revised in sight of the study's labels.
    tuned_here = False
    gives_probabilities = True
    # The tasks for which its probabilities only mark a label, and are not to be shown.
    answered_by_rules: frozenset[str] = frozenset()

    def __init__(self, source: SuggestionSource) -> None:
        self.source = source
        # How a page heads it, and how the study report names it.
        self.title, self.in_words = source.name, f"the outside model {source.name}"

    def predictor(self) -> "Predictor":
        from modeling.versions.stored_model import StoredModel

        return StoredModel(self.source)

    def check_usable(self) -> None:
        """Refuses a model whose file is damaged."""

    def is_rival(self) -> bool:
        """Whether it is scored again beside each new version."""
        return True


class _LanguageModel(Kind):
    origin, noun, tuned_here, gives_probabilities = "prompt", "a language model", True, False

    def __init__(self, source: SuggestionSource) -> None:
        self.source, self.prompt = source, source.prompt
        self.title = source.name.replace("-", " ").capitalize()
        self.in_words = f"the language model {source.prompt.endpoint.model} with {source.name}"

    def is_rival(self) -> bool:
        return self.source.scorecards.filter(split=Split.DEV).exists()


class _Version(Kind):
    version: ModelVersion

    def __init__(self, source: SuggestionSource) -> None:
        self.source, self.version = source, source.version
        self.origin, self.made_elsewhere = self.version.origin, self.version.imported
        self.tuned_here = not self.made_elsewhere and bool(self.version.summary["corpus_reports"])
        self.answered_by_rules = frozenset(self.version.answered_by_rules)
        number = self.version.number
        self.title = f"Version {number}" if number else "Rules"
        self.in_words = f"model version {number}" if number else "the rule-based model"

    def predictor(self) -> "Predictor":
        return load(self.version)

    def check_usable(self) -> None:
        if not self.version.is_rules:
            file_content(self.version)


def kind_of(source: SuggestionSource) -> Kind:
    if source.outside:
        return _LanguageModel(source) if source.prompted else Kind(source)
    return _Version(source)
