from urllib.parse import urlsplit

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from annotation.models import Guideline, Study, SuggestionSource, TextVersion, User
from annotation.questions import Question, question_of


def _between(low: int, high: int) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(low), MaxValueValidator(high)]


class Endpoint(models.Model):
    """A language model that an administrator lets leads send reports to."""

    # These three never change, since consents and the audit trail name them.
    name = models.SlugField(max_length=60, unique=True)
    url = models.CharField(max_length=500)
    model = models.CharField(max_length=200)
    sealed_key = models.BinaryField(null=True)
    context_tokens = models.PositiveIntegerField(default=4096, validators=_between(512, 10_000_000))
    reply_tokens = models.PositiveIntegerField(default=1000, validators=_between(16, 200_000))
    concurrency = models.PositiveSmallIntegerField(default=2, validators=_between(1, 32))
    timeout_seconds = models.PositiveSmallIntegerField(default=120, validators=_between(1, 1800))
    reasoning = models.BooleanField(default=False)
    enabled = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc


class EndpointConsent(models.Model):
    """A lead's word that an endpoint may be sent a study's text although that is not de-identified."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="endpoint_consents", db_index=False)
    endpoint = models.ForeignKey(Endpoint, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "endpoint"], name="one_consent_per_endpoint")]


class Prompt(models.Model):
    """One version of a language model, with what it is told and the guideline. It never changes."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="prompts")
    # Its answers are this source's suggestions.
    source = models.OneToOneField(SuggestionSource, models.CASCADE, related_name="prompt")
    endpoint = models.ForeignKey(Endpoint, models.PROTECT, related_name="prompts")
    guideline = models.ForeignKey(Guideline, models.CASCADE, related_name="+")
    # The scheme as it was.
    tasks = models.JSONField()
    instructions = models.TextField(blank=True)
    # The whole prompt but for its examples, which are read each time so that an erased report is never sent.
    text = models.TextField()
    example_count = models.PositiveSmallIntegerField(default=0)
    created_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def questions(self) -> dict[str, Question]:
        return {task["key"]: question_of(task) for task in self.tasks}


class PromptExample(models.Model):
    """A labelled train report that is sent with every request."""

    prompt = models.ForeignKey(Prompt, models.CASCADE, related_name="examples")
    text_version = models.ForeignKey(TextVersion, models.CASCADE, related_name="+")
    # By task key, its final labels when the prompt was made. Typed answers are left out.
    answers = models.JSONField()


class PromptCall(models.Model):
    """The asking of a prompt about one text. Its cost includes earlier tries."""

    prompt = models.ForeignKey(Prompt, models.CASCADE, related_name="calls", db_index=False)
    text_version = models.ForeignKey(TextVersion, models.CASCADE, related_name="+")
    # An `ml.language.failures.Cause`, or empty if there is a suggestion.
    failure = models.CharField(max_length=10, blank=True)
    # Whether any answer had a quotation that is not in the text.
    unquoted = models.BooleanField(default=False)
    # The endpoint's own name for the model that answered, which may carry its version.
    served_model = models.CharField(max_length=200, blank=True)
    prompt_tokens = models.PositiveBigIntegerField(default=0)
    reply_tokens = models.PositiveBigIntegerField(default=0)
    seconds = models.FloatField(default=0)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["prompt", "text_version"], name="one_call_per_text")]
