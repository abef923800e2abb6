from annotation.exporting.releases import create_release
from annotation.exporting.selection import Selection
from annotation.jobs.running import run
from annotation.writers.analysis_formats import CORPUS_FORMATS
from annotation.writers.shapes import Contents
from tests.harness.scene import MARKUP, Route

READERS = "lead analyst"


def routes(scene):
    choices = {"scope": "all", "format": "csv", "text": "on", "answers": "on", "metadata": "site"}
    release = create_release(
        actor=scene.lead,
        study=scene.study,
        name="v1",
        selection=Selection(),
        contents=Contents(metadata=("site",)),
        description=MARKUP,
        licence=MARKUP,
    )
    run(release.job_id)
    patient = {"kind": "source_patient", "given": MARKUP}
    return [
        *(Route(f"api-export-{suffix}", READERS) for suffix in CORPUS_FORMATS),
        Route("api-report", READERS, [scene.disputed.public_id]),
        Route("exports", READERS),
        Route("exports", READERS, method="post", data=choices),
        Route("export-count", READERS, query="scope=all"),
        Route("crosswalk", "lead", method="post"),
        Route("api-crosswalk", "lead"),
        Route("release-new", "lead"),
        Route("release-new", "lead", method="post", data={**choices, "name": "v2"}),
        Route("release-new", "lead", method="post", data={**choices, "name": MARKUP}),
        Route("release", READERS, ["v1"]),
        Route("release-download", READERS, ["v1"], "post"),
        Route("release-withdraw", "lead", ["v1"], "post"),
        Route("api-releases", READERS),
        Route("api-releases", "lead", method="post", data={"name": "v2"}),
        Route("api-release", READERS, ["v1"]),
        Route("api-release-download", READERS, ["v1"]),
        Route("api-release-withdraw", "lead", ["v1"], "post"),
        Route("withdraw", "lead"),
        Route("withdraw", "lead", query=f"report={scene.final.public_id}"),
        Route("withdraw", "lead", method="post", data=patient),
        Route("withdraw", "lead", method="post", data={**patient, "confirm": "yes"}),
        Route("api-withdrawals", "lead", method="post", data={"report": scene.leased.public_id}),
    ]
