import json

from annotation.studies.guidelines import publish_guideline
from tests.harness.scene import MARKUP, ROLES, Route

DICTIONARY = "field_name,form_name,field_type,field_label,select_choices_or_calculations\nf,ct,yesno,Fall,"


def routes(scene):
    member = [scene.study.memberships.get(user=scene.bob).pk]
    publish_guideline(
        actor=scene.lead, study=scene.study, general=MARKUP, by_task={"bleed": MARKUP}, summary=MARKUP
    )
    tasks = [task.as_dict() for task in scene.study.scheme.values()]
    return [
        Route("study", ROLES),
        Route("settings", "lead"),
        Route("scheme", "lead"),
        Route("scheme-preview", "lead", method="post", data={"draft": json.dumps(tasks)}),
        Route(
            "api-scheme-from-redcap", "lead", method="post", data={"dictionary": DICTIONARY}, in_study=False
        ),
        Route("audit", "lead"),
        Route("members", "lead"),
        Route("members", "lead", method="post", data={"username": "cy", "roles": ["annotator"]}),
        Route("member", "lead", member),
        Route("member-link", "lead", member, "post"),
        Route("guideline", ROLES),
        Route("guideline-version", ROLES, [1]),
        Route("guideline-changes", "annotator"),
        Route("guideline-edit", "lead"),
        Route("api-studies", f"{ROLES} outsider", in_study=False),
        Route("api-studies", "lead", method="post", data={"slug": "new", "scheme": "ams"}, in_study=False),
        Route("api-study", ROLES),
        Route("api-study", "lead", method="patch", data={"readers": 3}),
        Route("api-scheme", ROLES),
        Route("api-scheme", "lead", method="put", data={"tasks": tasks[::-1]}),
        Route("api-progress", "lead analyst"),
        Route("api-guideline", ROLES),
        Route("api-guideline", "lead", method="post", data={"general": "New."}),
        Route("api-members", "lead"),
        Route("api-members", "lead", method="post", data={"name": "cy", "roles": ["analyst"]}),
        Route("api-member", "lead", ["bob"], "patch", {"quota": 5}),
        Route("api-member-link", "lead", ["bob"], "post"),
    ]
