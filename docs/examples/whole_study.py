"""A study from its creation to a DataFrame of final labels, by REST alone. Its reports are synthetic.

    python whole_study.py http://127.0.0.1:8000 TOKEN

The token is an administrator's or a lead's, for all studies. It needs `requests` and `pandas`.
"""

import io
import sys
import time
from typing import Any

import pandas
import requests

REPORTS = """accession,mrn,report
A1,101,Seen on 03/04/2021. Small left pleural effusion.
A2,102,No pleural effusion. The lungs are clear.
A3,103,Trace effusion at the right base.
A4,104,Normal heart size.
"""
# Two readers' answers, as made elsewhere. People who read here would use the reading page, or `next/`.
READINGS = """accession,reader,effusion
A1,first,1
A1,second,1
A2,first,0
A2,second,0
A3,first,1
A3,second,0
"""
LABELS = [{"code": "0", "name": "Absent"}, {"code": "1", "name": "Present", "phrases": ["effusion*"]}]

server, token = sys.argv[1:]
studies = f"{server}/api/v1/studies/"
study = f"{studies}effusions/"
session = requests.Session()
# In strict mode, a misspelt parameter is refused rather than ignored.
session.headers.update({"Authorization": f"Bearer {token}", "Prefer": "handling=strict"})


def call(method: str, url: str, **options: Any) -> requests.Response:
    reply = session.request(method, url, timeout=60, **options)
    if not reply.ok:
        sys.exit(f"{method} {url}: {reply.text}")
    return reply


def upload(route: str, table: str, **columns: str) -> None:
    url = call("POST", study + route, files={"file": ("table.csv", table)}, data=columns).headers["Location"]
    while (status := call("GET", url).json())["state"] == "running":
        time.sleep(0.5)
    if status["state"] != "done":
        sys.exit(f"The import is {status['state']}: {status['error'] or status['questions']}")


task = {"key": "effusion", "title": "Pleural effusion", "labels": LABELS}
call("POST", studies, json={"slug": "effusions", "tasks": [task]})
for name in ("first", "second"):
    call("POST", study + "members/", json={"name": name, "roles": ["annotator"]})
[me] = [m["name"] for m in call("GET", study + "members/").json()["results"] if "lead" in m["roles"]]
call("POST", study + "members/", json={"name": me, "roles": ["adjudicator"]})

upload("imports/", REPORTS, id="accession", patient="mrn", text="report", queue="false")
call("POST", study + "batches/", json={"method": "chosen", "where": {"phrase": "effusion*"}})
upload("imports/labels/", READINGS, id="accession", annotator="reader")

for dispute in call("GET", study + "disagreements/").json()["results"]:
    ruling = {"answers": {"effusion": "1"}, "revision": dispute["revision"]}
    call("POST", f"{study}reports/{dispute['report']['id']}/adjudication/", json=ruling)

corpus = call("GET", study + "export.csv", params={"source_ids": True})
labels = pandas.read_csv(io.BytesIO(corpus.content), dtype=str)
print(labels[["source_id", "effusion", "text"]].to_string(index=False))
