"""How long a phrase takes to find among many reports, and what the text index costs an import.

    OVERREAD_HOME=SCRATCH python -m benchmarks.search_speed [--reports 1000000] [--imported 10000]

DATABASE_URL may name an empty PostgreSQL database. SQL copies a thousand synthetic reports of about 110
words. Each copy gains a word of its own, so that the vocabulary grows, and ten gain a rare phrase. A search
is one request to `reports/` for its first 50, with no network, and its CPU time includes the database's.
PostgreSQL's index holds no word order, so it is slow when no word of a phrase is rare.
"""

import argparse
import os
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import django

from annotation.synthetic import head_ct_reports
from benchmarks import filling

PLANTED = " Also a zygomatic osteoma, and a skull of acute brain."
SEARCHES = {
    "rare phrase": "phrase=zygomatic+osteoma",
    "rare phrase, affirmed": "phrase=zygomatic+osteoma&mention=affirmed",
    "rare beginning": "phrase=zygomat*",
    "rare word after a common one": "phrase=a+zygomatic",
    "absent phrase": "phrase=in+xanadu",
    "common phrase, negated": "phrase=hemorrhage&mention=negated",
    "rare phrase of common words": "phrase=skull+of+acute+brain",
}


def cpu_seconds() -> float:
    """Of this process and of its PostgreSQL process, which must run on this Linux computer."""
    from django.db import connection

    own = time.process_time()
    if connection.vendor == "sqlite":
        return own
    with connection.cursor() as cursor:
        [pid] = cursor.execute("SELECT pg_backend_pid()").fetchone()
    return own + int(Path(f"/proc/{pid}/schedstat").read_text(encoding="ascii").split()[0]) / 1e9


def timed(action: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and of CPU."""
    began, spent = time.perf_counter(), cpu_seconds()
    action()
    return time.perf_counter() - began, cpu_seconds() - spent


def importer(slug: str, reports: int) -> Callable[[], Any]:
    """A function that imports the reports into a new study, and gives that study."""
    from annotation import schemes
    from annotation.core.permissions import OPERATOR
    from annotation.formats.record import Record
    from annotation.importing.reports import add_reports
    from annotation.studies.services import create_study

    scheme = schemes.built_in("head-ct")
    study = create_study(actor=OPERATOR, slug=slug, scheme=scheme, deidentify=False, rules=False)
    records = [Record(report.source_id, report.text) for report in head_ct_reports(reports)]
    return lambda: (add_reports(actor=OPERATOR, study=study, records=records, queue=False), study)[1]


def fill(reports: int) -> Any:
    from django.db import connection

    from annotation.core import text_index

    study, apart = importer("scale", filling.BLOCK)(), reports // filling.BLOCK // 10
    planted = f"CASE WHEN block.id = 1 AND copy - copy / {apart} * {apart} = 1 THEN '{PLANTED}' ELSE '' END"
    ending = f"' qz' || (block.id + copy * {filling.BLOCK}) || {planted}"
    began = time.process_time()
    filling.copy_block(reports // filling.BLOCK - 1, text_ending=ending)
    print(
        f"Filled and indexed {reports:,} reports; this process used {time.process_time() - began:.0f} CPU-s"
    )
    with connection.cursor() as cursor:
        size = (
            "SELECT sum(length(block)) FROM text_index_data"
            if connection.vendor == "sqlite"
            else "SELECT pg_relation_size('text_index')"
        )
        print(f"The index takes {cursor.execute(size).fetchone()[0] / 1e6:,.0f} MB")
    assert len(text_index.candidates(["zygomatic"])) == 10
    return study


def search(study: Any) -> None:
    from django.test import Client

    from annotation.accounts.services import create_token
    from annotation.core.permissions import OPERATOR
    from annotation.studies.members import add_member

    lead = add_member(actor=OPERATOR, study=study, name="lead", roles=["lead"]).user
    token = create_token(actor=OPERATOR, user=lead)
    client = Client(headers={"Authorization": f"Bearer {token}", "Host": "127.0.0.1"})
    # The first search of a process also loads the routes and the cues of negation.
    client.get("/api/v1/studies/scale/reports/?phrase=warming")
    for name, query in SEARCHES.items():
        found: list[Any] = []

        def ask(query: str = query, found: list[Any] = found) -> None:
            url, found[:] = f"/api/v1/studies/scale/reports/?limit=50&{query}", []
            while url and len(found) < 50:
                page = client.get(url).json()
                url, found[:] = page["next"], found + page["results"]

        first = timed(ask)
        runs = [timed(ask) for _ in range(9)] if first[0] < 5 else [first]
        clock, cpu = (1000 * statistics.median(column) for column in zip(*runs, strict=True))
        print(f"{name}: {len(found)} found in {clock:,.0f} ms ({cpu:,.0f} ms of CPU)", flush=True)


def import_cost(reports: int) -> None:
    """Into the filled installation, without de-identification, which would hide the difference."""
    from annotation.core import text_index

    _, indexed = timed(importer("indexed", reports))
    text_index.stop()
    _, plain = timed(importer("plain", reports))
    print(f"Importing {reports:,} reports: {indexed:.1f} CPU-s with the index, and {plain:.1f} without")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--reports", type=int, default=1_000_000, help="a multiple of 20,000")
    parser.add_argument("--imported", type=int, default=10_000)
    options = parser.parse_args()
    if not os.environ.get("OVERREAD_HOME"):
        parser.error("set OVERREAD_HOME to a scratch folder")
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    from annotation.models import Study
    from annotation.operations.installation import open_installation

    open_installation()
    if Study.objects.exists():
        parser.error("this installation holds a study")
    search(fill(options.reports))
    import_cost(options.imported)


if __name__ == "__main__":
    main()
