from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.agreement.queries import task_named
from annotation.models import Role
from annotation.web.api import Serializer, replies
from modeling.core.api import ModelView
from modeling.phrases.preview import preview_rules
from modeling.phrases.queries import describe
from modeling.phrases.services import Edit, edit_rules, switch_rules


class TaskPhrasesSerializer(Serializer):
    phrases = serializers.DictField(
        child=serializers.ListField(child=serializers.CharField()),
        required=False,
        help_text="By label code. It replaces all of the task's phrases.",
    )
    starter = serializers.BooleanField(required=False, help_text="Use the built-in scheme's starter rules.")


class PhrasesSerializer(Serializer):
    on = serializers.BooleanField(required=False, help_text="Whether the study has rules that are in use.")
    tasks = serializers.DictField(child=TaskPhrasesSerializer(), required=False, help_text="By task key.")


class DraftSerializer(TaskPhrasesSerializer):
    task = serializers.CharField()
    unblind = serializers.BooleanField(
        default=False, help_text="Also quote reports that you could still read blind. You then cannot."
    )


class ExcerptSerializer(Serializer):
    report = serializers.CharField()
    before = serializers.CharField()
    cue_before = serializers.CharField(help_text="From a cue such as `no` up to the phrase.")
    phrase = serializers.CharField()
    cue_after = serializers.CharField()
    after = serializers.CharField()
    suggested = serializers.CharField(help_text="The label that the rules give the whole report.")
    final = serializers.CharField(allow_null=True)


class MentionsSerializer(Serializer):
    title = serializers.CharField()
    label = serializers.CharField(allow_null=True, help_text="What these mentions argue for.")  # type: ignore[assignment]
    status = serializers.CharField(allow_null=True, help_text="Or why they do not count, such as `negated`.")
    reports = serializers.IntegerField()
    excerpts = ExcerptSerializer(many=True)


class MatchesSerializer(Serializer):
    reports = serializers.IntegerField(help_text="How many train reports were read.")
    complete = serializers.BooleanField(help_text="Whether those are all that the study has.")
    labels = serializers.DictField(child=serializers.IntegerField(), help_text="Reports, by label code.")
    default = serializers.CharField(allow_null=True, help_text="The label where nothing counts.")
    groups = MentionsSerializer(many=True)
    unmatched = serializers.ListField(child=serializers.CharField(), help_text="Phrases found nowhere.")
    withheld = serializers.BooleanField(help_text="Reports that you could still read blind are not quoted.")


class Phrases(ModelView):
    @extend_schema(responses=replies(ok=PhrasesSerializer))
    def get(self, request: Request) -> Response:
        """The rules that suggest labels with no training."""
        return Response(describe(self.study))

    @extend_schema(request=PhrasesSerializer, responses=replies(409, ok=PhrasesSerializer))
    def patch(self, request: Request) -> Response:
        """Edit the rules of the tasks that are named, or turn all rules on or off."""
        given = self.body(PhrasesSerializer)
        with transaction.atomic():
            if edits := {key: Edit(**edit) for key, edit in given.get("tasks", {}).items()}:
                edit_rules(actor=self.actor, study=self.study, edits=edits)
            if "on" in given:
                switch_rules(actor=self.actor, study=self.study, on=given["on"])
        return self.get(request)


class Matches(ModelView):
    roles = (Role.LEAD,)
    replies_with_text = True

    @extend_schema(request=DraftSerializer, responses=replies(ok=MatchesSerializer))
    def post(self, request: Request) -> Response:
        """What a task's rules, or a draft of them, match in train reports. Nothing is saved."""
        given: dict[str, Any] = dict(self.body(DraftSerializer))
        task = task_named(self.study, given.pop("task"))
        draft = describe(self.study)["tasks"][task.key] | given
        return Response(asdict(preview_rules(actor=self.actor, study=self.study, task=task, **draft)))


urlpatterns = [
    path("models/phrases/", Phrases.as_view(), name="api-phrases"),
    path("models/phrases/matches/", Matches.as_view(), name="api-phrases-matches"),
]
