"""The words that the de-identifier may have got wrong across a study, and a lead's decisions on them."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.deid_review.api.overview import LeadView
from annotation.deid_review.settings import MAX_TERM_LENGTH
from annotation.deid_review.words import DECISIONS, decide_word, survey_words
from annotation.web.api import Serializer, replies


class WordsQuery(Serializer):
    after = serializers.IntegerField(
        default=0, min_value=0, max_value=2**63 - 1, help_text="The `next` of the reply before."
    )


class WordExampleSerializer(Serializer):
    report = serializers.CharField()
    before = serializers.CharField()
    word = serializers.CharField()
    after = serializers.CharField()


class WordSerializer(Serializer):
    word = serializers.CharField()
    type = serializers.CharField(allow_null=True, help_text="The class that it was removed as.")
    patients = serializers.IntegerField()
    mentions = serializers.IntegerField()
    after_title = serializers.IntegerField(help_text="Mentions that follow a title such as Dr.")
    everyday = serializers.BooleanField(help_text="It is also a common or a clinical word.")
    decision = serializers.CharField(allow_null=True, help_text="Set until the study is de-identified again.")
    examples = WordExampleSerializer(many=True)


class WordsSerializer(Serializer):
    reports = serializers.IntegerField(help_text="How many originals were read.")
    next = serializers.IntegerField(allow_null=True, help_text="Give this as `after` for the next reports.")
    removed = WordSerializer(many=True)
    removed_total = serializers.IntegerField()
    stayed = WordSerializer(many=True)
    stayed_total = serializers.IntegerField()


class WordDecisionSerializer(Serializer):
    word = serializers.CharField(max_length=MAX_TERM_LENGTH)
    decision = serializers.ChoiceField(list(DECISIONS))


class Words(LeadView):
    @extend_schema(parameters=[WordsQuery], responses=replies(ok=WordsSerializer))
    def get(self, request: Request) -> Response:
        """Removed words that many patients share, and rare capitalised words that stayed. This is audited."""
        return Response(survey_words(actor=self.actor, study=self.study, **self.query(WordsQuery)))

    @extend_schema(request=WordDecisionSerializer, responses=replies(409, empty=None))
    def post(self, request: Request) -> Response:
        """Decide a word for the whole study. Stored reports follow once it is de-identified again."""
        decide_word(actor=self.actor, study=self.study, **self.body(WordDecisionSerializer))
        return Response(status=204)


urlpatterns = [path("deid/words/", Words.as_view(), name="api-deid-words")]
