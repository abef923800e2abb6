"""A prompt and an endpoint together, as a model that reads one report at a time."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from annotation.questions.conditions import Questions
from modeling.ml.data import Task
from modeling.ml.language.client import Client, Completion
from modeling.ml.language.failures import Cause, NoAnswer
from modeling.ml.language.prompts import Answer, as_data, read_reply, reply_schema, tokens_in
from modeling.ml.predictor import Predictor, Reports
from modeling.ml.results import Prediction, Spans

# No server cuts a prompt to fewer tokens. One that counts fewer has left out what it had cached.
_SMALLEST_CONTEXT = 500
_WORD = re.compile(r"[A-Za-z]+|[0-9]+")


@dataclass(frozen=True, repr=False)
class Outcome:
    """What came of asking about one report: answers or a failure, and what it cost."""

    answers: Mapping[str, Answer] = field(default_factory=dict)
    failure: Cause | None = None
    model: str = ""
    prompt_tokens: int = 0
    reply_tokens: int = 0
    seconds: float = 0


@dataclass(repr=False)
class LanguageModel(Predictor):
    client: Client
    questions: Questions
    prompt: str
    _bounded: bool = field(default=True, init=False)

    @property
    def tasks(self) -> tuple[Task, ...]:
        """The questions whose answer is one label. `ask` answers the others too."""
        choices = (each for each in self.questions.values() if each.categorical)
        return tuple(Task(question.key, tuple(question.names)) for question in choices)

    def predict(self, reports: Reports, *, explain: bool = False) -> list[dict[str, Prediction]]:
        keys = {task.key for task in self.tasks}
        outcomes = (self.ask(report if isinstance(report, str) else report.text) for report in reports)
        return [
            {key: _prediction(answer, explain) for key, answer in outcome.answers.items() if key in keys}
            for outcome in outcomes
        ]

    def ask(self, text: str) -> Outcome:
        """Raises `EndpointError` if the fault is not this report's."""
        connection, report, started = self.client.connection, as_data(text), time.monotonic()
        # Some servers cut a prompt that is too long without saying so, so it is not sent at all.
        if tokens_in(self.prompt) + tokens_in(report) + connection.reply_tokens > connection.context_tokens:
            return Outcome(failure=Cause.TOO_LONG)
        try:
            reply = self._complete(report)
        except NoAnswer as error:
            return Outcome(failure=error.cause, seconds=time.monotonic() - started)
        answers, failure = {}, self._truncation(reply, report) or reply.failure
        try:
            if not failure:
                answers = read_reply(self.questions, reply.content, text)
        except NoAnswer as error:
            failure = error.cause
        seconds = time.monotonic() - started
        return Outcome(answers, failure, reply.model, reply.prompt_tokens, reply.reply_tokens, seconds)

    def _complete(self, report: str) -> Completion:
        """Some hosted services take only a part of JSON Schema. A request that they reject costs nothing."""
        if self._bounded:
            try:
                return self.client.complete(self.prompt, report, reply_schema(self.questions))
            except NoAnswer as error:
                if error.cause != Cause.SCHEMA:
                    raise
                self._bounded = False
        return self.client.complete(self.prompt, report, reply_schema(self.questions, bounded=False))

    def _truncation(self, reply: Completion, report: str) -> Cause | None:
        """A word takes at least one token, so a server that counts fewer has dropped some."""
        if reply.prompt_tokens + reply.reply_tokens >= self.client.connection.context_tokens:
            return Cause.TOO_LONG
        words = len(_WORD.findall(self.prompt)) + len(_WORD.findall(report))
        return Cause.CUT if _SMALLEST_CONTEXT <= reply.prompt_tokens < words else None


def _prediction(answer: Answer, explain: bool) -> Prediction:
    edges = np.array(answer.quotations, np.int32).reshape(-1, 2)
    evidence = Spans(edges[:, 0], edges[:, 1], np.ones(len(edges))) if explain else None
    return Prediction(str(answer.value), {}, logit=0.0, evidence=evidence)
