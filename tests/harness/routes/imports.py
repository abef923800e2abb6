import io

from annotation.core.permissions import OPERATOR
from annotation.formats.sealed import SealedWriter
from annotation.formats.sources import Source
from annotation.importing import uploads
from annotation.importing.reports import import_reports
from annotation.models import Import
from tests.harness.scene import MARKUP, Route


def routes(scene):
    content = f"id,text,{MARKUP}\n1,{MARKUP},{MARKUP}\n2,,\n".encode()
    done = import_reports(
        actor=OPERATOR, study=scene.study, files=[Source.from_bytes(f"{MARKUP}.csv", content)]
    ).import_
    writer = SealedWriter(io.BytesIO())
    writer.write(content)
    writer.finish()
    file = uploads.SealedFile(f"{MARKUP}.csv", writer.stream, writer.key, writer.size)
    waiting = uploads.accept(actor=OPERATOR, study=scene.study, kind=Import.Kind.REPORTS, files=[file])
    Import.objects.filter(pk=waiting.pk).update(state=Import.State.MAPPING)
    return [
        Route("imports", "lead"),
        Route("import-labels", "lead"),
        Route("import-predictions", "lead"),
        Route("import-flagged", "lead"),
        Route("import", "lead", [done.pk]),
        Route("import-skipped", "lead", [done.pk]),
        Route("import-undo", "lead", [done.pk], "post"),
        Route("import-columns", "lead", [waiting.pk]),
        Route("import-columns", "lead", [waiting.pk], "post", {"column_1": "text"}),
        Route("import-resume", "lead", [waiting.pk], "post"),
        Route("import-discard", "lead", [waiting.pk], "post"),
        Route("sections", "lead"),
        Route("sections", "lead", method="post", data={"sections": ["findings"]}),
        Route("api-sections", "lead"),
        Route("api-sections", "lead", method="put", data={"sections": ["findings"]}),
        Route("api-imports", "lead"),
        *(Route(f"api-import{name}", "lead", method="options") for name in ("-labels", "-predictions")),
        Route("api-import-flagged", "lead", query="reason=corrected"),
        Route("api-import", "lead", [done.pk]),
        Route("api-import-skipped", "lead", [done.pk]),
        Route("api-import-undo", "lead", [done.pk], "post"),
        Route("api-import-columns", "lead", [waiting.pk]),
        Route("api-import-columns", "lead", [waiting.pk], "post", {"text": ["text"]}),
        Route("api-import-resume", "lead", [waiting.pk], "post"),
        Route("api-import-discard", "lead", [waiting.pk], "post"),
        Route("api-reports", "lead"),
        Route("api-reports", "lead", method="post", data=[{"source_id": "9", "text": MARKUP}]),
    ]
