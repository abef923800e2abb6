"""The modules with pages and routes. Versions come last, since any word would pass for a model's name."""

from annotation.web.routing import routes

urlpatterns = routes(
    "modeling",
    pages=[
        "active_learning.views",
        "cohorts.views",
        "experiments.views",
        "language.views.endpoints",
        "language.views.prompts",
        "phrases.views",
        "prevalence.views",
        "rules.views",
        "second_looks.views",
        "sharing.views",
        "study_report.views",
        "versions.views.comparison",
        "versions.views.registry",
        "versions.views.second_reader",
        "versions.views.version",
    ],
    api=[
        "active_learning.api",
        "cohorts.api",
        "experiments.api",
        "language.api",
        "phrases.api",
        "prevalence.api",
        "rules.api",
        "second_looks.api",
        "sharing.api",
        "study_report.api",
        "versions.api",
    ],
)
