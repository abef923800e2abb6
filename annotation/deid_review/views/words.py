"""The page on which a lead keeps or removes words across the whole study."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from annotation.core.errors import Invalid
from annotation.deid_review.words import DECISIONS, decide_word, survey_words
from annotation.models import Role
from annotation.web.pages import GET_POST, StudyRequest, study_page


class DecisionForm(forms.Form):
    word = forms.CharField()
    decision = forms.ChoiceField(choices=[(name, name) for name in DECISIONS])


class CursorForm(forms.Form):
    after = forms.IntegerField(required=False, min_value=0, max_value=2**63 - 1)


@study_page(Role.LEAD, methods=GET_POST)
def words(request: StudyRequest) -> HttpResponse:
    if request.method == "POST":
        form = DecisionForm(request.POST)
        if not form.is_valid():
            raise Invalid("Choose a word, and whether to keep or remove it.")
        decide_word(actor=request.user, study=request.study, **form.cleaned_data)
        # The page's script marks the row itself, which saves reading the originals again.
        return (
            HttpResponse(status=204)
            if "X-Requested-With" in request.headers
            else redirect(request.get_full_path())
        )
    cursor = CursorForm(request.GET)
    after = (cursor.cleaned_data["after"] if cursor.is_valid() else None) or 0
    found = survey_words(actor=request.user, study=request.study, after=after)
    return render(request, "deid/words.html", {**found, "after": after})


urlpatterns = [path("deid/words/", words, name="deid-words")]
