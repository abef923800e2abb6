"""What an audit event costs to record and to verify, and how quick the page is on a long trail.

OVERREAD_HOME=SCRATCH python -m benchmarks.audit_scale [--events 2000000]

The database copies the first 10,000 events to make the rest, whose hashes are therefore wrong.
"""

import argparse
import base64
import os
import statistics
import time

import django


def public_id(number: int) -> str:
    return "r" + base64.b32encode(number.to_bytes(8)).decode().lower().rstrip("=")


RECORDED = 10_000
QUERIES = [
    "",
    "before=20000",
    "actor=reader1",
    "event=corpus.exported",
    f"report={public_id(7)}",
    "actor=lead&event=report.served",
    "actor=reader1&event=report.served",
    "since=2020-01-01&until=2020-01-02",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=2_000_000)
    copies = parser.parse_args().events // RECORDED - 1
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    from django.db import connection, transaction
    from django.test import Client

    from annotation import audit
    from annotation.audit.verify import verify
    from annotation.core.permissions import OPERATOR
    from annotation.models import Report
    from annotation.operations.installation import open_installation
    from annotation.schemes import built_in
    from annotation.studies import members
    from annotation.studies import services as studies

    open_installation()
    study = studies.create_study(actor=OPERATOR, slug="long", scheme=built_in("ams"))
    lead, *readers = (
        members.add_member(actor=OPERATOR, study=study, name=name, roles=[role]).user
        for name, role in {"lead": "lead", "reader1": "annotator", "reader2": "annotator"}.items()
    )
    audit.record(lead, "corpus.exported", study)
    first = study.audit_events.count()
    reports = [Report(study=study, public_id=public_id(number // 4)) for number in range(RECORDED)]
    with transaction.atomic():
        began = time.process_time()
        for number, report in enumerate(reports):
            event = "reading.submitted" if number % 2 else "report.served"
            audit.record(readers[number // 2 % 2], event, report, assignment=number)
        print(f"record: {(time.process_time() - began) / RECORDED * 1e6:.0f} µs of CPU an event")
    began = time.process_time()
    if any(verdict.faults for verdict in verify(study)):
        raise RuntimeError("The trail does not verify.")
    print(f"verify: {(time.process_time() - began) / RECORDED * 1e6:.0f} µs of CPU an event")

    same = "study_id, actor_id, actor_name, event, details, at, hash"
    with transaction.atomic(), connection.cursor() as cursor:
        for copy in range(1, copies + 1):
            cursor.execute(
                f"INSERT INTO annotation_auditevent (number, report, {same}) "
                f"SELECT number + {copy * RECORDED}, '{copy}' || substr(report, 5), {same} "
                "FROM annotation_auditevent "
                f"WHERE study_id = {study.pk} AND number > {first} AND number <= {first + RECORDED}"
            )
        if connection.vendor == "postgresql":
            cursor.execute("ANALYZE annotation_auditevent")
    browser = Client(SERVER_NAME="localhost")
    browser.force_login(lead)
    print(f"The page at {study.audit_events.count():,} events, medians of five:")
    for query in QUERIES:
        times = []
        for _ in range(5):
            cpu, wall = time.process_time(), time.perf_counter()
            if browser.get(f"/studies/long/audit/?{query}").status_code != 200:
                raise RuntimeError(f"?{query} was refused.")
            times.append((time.process_time() - cpu, time.perf_counter() - wall))
        cpu, wall = (1000 * statistics.median(column) for column in zip(*times, strict=True))
        print(f"  ?{query:<36} CPU {cpu:.0f} ms, elapsed {wall:.0f} ms", flush=True)


if __name__ == "__main__":
    main()
