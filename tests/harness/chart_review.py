"""A scheme with every kind of question, and ways to read and rule on it by REST."""

import json

from annotation import schemes

SCHEME = b"""
[[tasks]]
key = "bleed"
title = "Bleed"
ordinal = true
labels = [{ code = "0", name = "None" }, { code = "1", name = "Possible" }, { code = "2", name = "Definite" }]

[[tasks]]
key = "sites"
title = "Where is the blood?"
kind = "multiple"
show_if = { task = "bleed", labels = ["1", "2"] }
labels = [{ code = "sdh", name = "Subdural" }, { code = "sah", name = "Subarachnoid" }]

[[tasks]]
key = "depth"
title = "Depth of the subdural"
kind = "number"
unit = "mm"
show_if = { task = "sites", labels = ["sdh"] }

[[tasks]]
key = "shift"
title = "Midline shift"
kind = "number"
unit = "mm"
min = 0
max = 40
tolerance = 1

[[tasks]]
key = "cause"
title = "Stated cause"
kind = "text"
"""
NORMAL = {"bleed": "0", "shift": 0, "cause": None}
SUBDURAL = {"bleed": "2", "sites": ["sdh"], "depth": 9, "shift": 7, "cause": "Fall"}


def scheme(content=SCHEME):
    return schemes.from_file("scheme.toml", content)


def submit(cast, reader, answers):
    api = cast.api(reader)
    offer = api.post(cast.api_url("next/")).json()
    return api.post(
        cast.api_url(f"assignments/{offer['assignment']}/submit/"), {"answers": answers}, format="json"
    )


def read(cast, first, second, text=None):
    """Add a report, and have Ann and Bob give these answers."""
    [report] = cast.add_reports([text] if text else 1)
    for reader, answers in ((cast.ann, first), (cast.bob, second)):
        reply = submit(cast, reader, answers)
        assert reply.status_code == 200, reply.json()
    return report


def disputes(cast):
    return cast.api(cast.judge).get(cast.api_url("disagreements/")).json()["results"]


def rule(cast, report, answers):
    report.refresh_from_db()
    body = {"answers": answers, "revision": report.revision}
    return cast.api(cast.judge).post(
        cast.api_url(f"reports/{report.public_id}/adjudication/"), body, format="json"
    )


def exported(cast, query=""):
    reply = cast.api(cast.analyst).get(cast.api_url(f"export.jsonl?{query}"))
    return [json.loads(line) for line in b"".join(reply.streaming_content).splitlines()]


def labels(cast, report):
    return cast.api(cast.analyst).get(cast.api_url(f"reports/{report.public_id}/")).json()["labels"]
