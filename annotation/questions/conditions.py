"""Questions that apply only after certain answers to another, their parent."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from annotation.questions.base import BadAnswer, Question, Value, Values, titles_with_keys

Questions = Mapping[str, Question]


class Refused(BadAnswer):
    """A bad or missing answer to the question `key`."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


def ancestors(questions: Questions, key: str) -> Iterator[str]:
    """The parent, its parent and so on. In a scheme that has not been checked, this may never end."""
    while condition := questions[key].show_if:
        yield (key := condition.task)


def parents_first(questions: Questions) -> list[str]:
    return sorted(questions, key=lambda key: sum(1 for _ in ancestors(questions, key)))


def with_followers(questions: Questions, keys: Iterable[str]) -> list[str]:
    """These questions and all that depend on them, in the scheme's order."""
    chosen = set(keys)
    return [key for key in questions if key in chosen or not chosen.isdisjoint(ancestors(questions, key))]


def shows(questions: Questions, key: str, parent_label: str) -> bool:
    """Whether this stored answer to its parent makes a question apply."""
    condition = questions[key].show_if
    assert condition is not None
    return any(code in condition.labels for code in questions[condition.task].codes(parent_label))


def ruled_out(questions: Questions, labels: Mapping[str, str]) -> set[str]:
    """The questions that do not apply, given these stored answers. An unanswered parent rules out nothing."""
    out: set[str] = set()
    for key in parents_first(questions):
        if condition := questions[key].show_if:
            parent = condition.task
            if parent in out or (parent in labels and not shows(questions, key, labels[parent])):
                out.add(key)
    return out


def in_words(questions: Questions, key: str) -> str:
    """Such as: “Bleed” is Possible or Definite. Empty for a question that always applies."""
    if (condition := questions[key].show_if) is None:
        return ""
    parent = questions[condition.task]
    return f"“{parent.title}” is {' or '.join(parent.names[code] for code in condition.labels)}"


def checked_answers(
    questions: Questions,
    answers: Mapping[str, object],
    asked: Collection[str],
    optional: Collection[str] = (),
    standing: Mapping[str, str] | None = None,
) -> dict[str, Value]:
    """The answers in their one form. Each question that is asked and applies needs one; no other has.

    `standing` are the stored labels that hold for the questions that get no answer here.
    """
    labels = {}
    for key, value in answers.items():
        if key not in asked:
            name = questions[key].title if key in questions else key
            listed = titles_with_keys(questions[each] for each in asked)
            raise Refused(key, f"“{name}” is not asked here. The questions are: {listed}.")
        try:
            labels[key] = questions[key].encode(value)
        except BadAnswer as error:
            raise Refused(key, str(error)) from None
    out = ruled_out(questions, {**(standing or {}), **labels})
    for key in asked:
        title = questions[key].title
        if key in out and key in labels:
            raise Refused(key, f"“{title}” applies only when {in_words(questions, key)}. Leave it out.")
        if key not in out and key not in labels and key not in optional:
            raise Refused(key, f"“{title}” has no answer.")
    return values_of(questions, labels)


def values_of(questions: Questions, labels: Mapping[str, str]) -> dict[str, Value]:
    return {key: questions[key].decode(label) for key, label in labels.items()}


def labels_of(questions: Questions, values: Values) -> dict[str, str]:
    return {key: questions[key].store(value) for key, value in values.items()}


def applicable(questions: Questions, values: Values) -> dict[str, Value]:
    """Without the answers that their parent's answer rules out."""
    out = ruled_out(questions, labels_of(questions, values))
    return {key: value for key, value in values.items() if key not in out}
