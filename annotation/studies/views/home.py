"""The list of studies, and creating one."""

from django import forms
from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.text import slugify

from annotation import schemes
from annotation.core.errors import Invalid
from annotation.core.permissions import may_create_study, no_such_study
from annotation.governance.receipts import receipts_for
from annotation.models import Study
from annotation.models.studies import MAX_READERS
from annotation.schemes.sources import left_out_sentences, names_in, read_scheme
from annotation.studies import services
from annotation.web.deid_fields import DeidFields
from annotation.web.pages import GET_POST, POST, UserRequest, errors_into, page, posted


class NewStudyForm(DeidFields):
    title = forms.CharField(max_length=200)
    slug = forms.SlugField(
        label="Short name",
        max_length=60,
        required=False,
        help_text="Used in addresses and commands. Leave it blank to make one from the title.",
    )
    scheme = forms.ChoiceField(
        label="Questions to ask",
        choices=[
            *schemes.BUILT_IN.items(),
            ("own", "My own, which I will write next"),
            ("file", "From a file, such as a REDCap data dictionary"),
        ],
        widget=forms.RadioSelect,
    )
    scheme_file = forms.FileField(
        label="File of questions",
        required=False,
        help_text="A dictionary as REDCap downloads it, or a TOML file of questions.",
    )
    only = forms.CharField(
        label="Only these forms or fields",
        max_length=5000,
        required=False,
        help_text="Their names in REDCap, with spaces between. Blank takes all.",
    )
    readers = forms.IntegerField(label="Readers per report", initial=2, min_value=1, max_value=MAX_READERS)
    dev_percent = forms.IntegerField(
        label="Patients kept for validation, %", initial=15, min_value=0, max_value=90
    )
    test_percent = forms.IntegerField(
        label="Patients kept for testing, %",
        initial=15,
        min_value=0,
        max_value=90,
        help_text="Models are chosen on the validation set and scored on the test set. "
        "The shares cannot be changed later.",
    )
    deidentify = forms.BooleanField(
        label="De-identify reports as they are imported",
        initial=True,
        required=False,
        help_text="Turn this off only if the text is already free of identifiers.",
    )
    synthetic = forms.BooleanField(
        label="The reports are synthetic",
        required=False,
        help_text="Pages, releases and the study report will say so.",
    )

    def chosen_scheme(self) -> schemes.Scheme:
        choice, file = self.cleaned_data["scheme"], self.cleaned_data["scheme_file"]
        if choice != "file":
            return schemes.Scheme([schemes.PLACEHOLDER]) if choice == "own" else schemes.built_in(choice)
        if not file:
            raise Invalid("Choose the file of questions.", "scheme_file")
        return read_scheme(file.name, file, names_in(self.cleaned_data["only"]))


@page()
def home(request: UserRequest) -> HttpResponse:
    memberships = request.user.memberships.filter(active=True)
    joined = Exists(memberships.filter(study=OuterRef("pk")))
    others = Study.objects.exclude(joined).exclude(state=Study.State.DESTROYED).order_by("title")
    context = {
        "memberships": memberships.select_related("study").order_by("study__title"),
        "others": others if request.user.is_superuser else [],
        "receipts": receipts_for(request.user),
        "may_create": may_create_study(request.user),
    }
    return render(request, "studies/home.html", context)


@page(GET_POST)
def new_study(request: UserRequest) -> HttpResponse:
    services.require_may_create(request.user)
    form = NewStudyForm(posted(request), request.FILES or None)
    form.fields["mode"].required = False
    if form.is_valid():
        with errors_into(form):
            fields, scheme = form.cleaned_data, form.chosen_scheme()
            study = services.create_study(
                actor=request.user,
                slug=fields["slug"] or slugify(fields["title"])[:60],
                scheme=scheme,
                **{k: fields[k] for k in ("title", "readers", "dev_percent", "test_percent", "deidentify")},
                synthetic=fields["synthetic"],
                deid_options={k: fields[k] for k in DeidFields.base_fields if fields[k]},
            )
            for sentence in left_out_sentences(scheme):
                messages.warning(request, sentence)
            return redirect("scheme" if fields["scheme"] == "own" or scheme.left_out else "study", study.slug)
    return render(request, "studies/new.html", {"form": form})


@page(POST)
def join(request: UserRequest, study: str) -> HttpResponse:
    found = Study.objects.filter(slug=study).first()
    if found is None or not request.user.is_superuser:
        raise no_such_study()
    services.join_as_lead(actor=request.user, study=found)
    return redirect("study", study)


root_urlpatterns = [
    path("", home, name="home"),
    path("new-study/", new_study, name="study-new"),
    path("studies/<slug:study>/join/", join, name="study-join"),
]
