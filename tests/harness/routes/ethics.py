from annotation import schemes
from annotation.governance.destruction import destroy_study
from annotation.governance.ethics import update_details
from annotation.studies.services import create_study
from tests.harness.scene import MARKUP, Route


def routes(scene):
    update_details(actor=scene.lead, study=scene.study, protocol=MARKUP)
    gone = create_study(actor=scene.lead, slug="gone", scheme=schemes.built_in("ams"), title=MARKUP)
    destroy_study(actor=scene.lead, study=gone, confirm="gone")
    gone.jobs.update(state="failed")
    details = {"protocol": "IRB-1", "retain_until": "2040-01-31"}
    confirmed = {"confirm": scene.study.slug}
    return [
        Route("ethics", "lead"),
        Route("ethics", "lead", method="post", data=details),
        Route("ethics-file", "lead"),
        Route("study-close", "lead", method="post", data={"cancel_jobs": "on"}),
        Route("study-reopen", "lead", method="post"),
        Route("study-destroy", "lead"),
        Route("study-destroy", "lead", method="post", data=confirmed),
        Route("receipt", "lead", ["gone"], in_study=False),
        Route("receipt", "lead", ["gone"], "post", in_study=False),
        Route("receipt-file", "lead", ["gone"], in_study=False),
        Route("receipt-audit", "lead", ["gone"], in_study=False),
        *(
            Route(f"api-receipt-audit{kind}", "lead", ["gone"], in_study=False)
            for kind in ("", "-csv", "-jsonl")
        ),
        Route("api-ethics", "lead"),
        Route("api-ethics", "lead", method="patch", data=details),
        Route("api-study-close", "lead", method="post", data={"cancel_jobs": True}),
        Route("api-study-reopen", "lead", method="post"),
        Route("api-study-destroy", "lead", method="post", data=confirmed),
        Route("api-receipt", "lead", ["gone"], in_study=False),
    ]
