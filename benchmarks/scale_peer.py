"""Server CPU time of next plus submit at 100,000 reports, in turns with Label Studio.

    python -m benchmarks.scale_peer LABEL_STUDIO_ENVIRONMENT [--peer-folder KEEP] [--folder KEEP]

Both hold the same synthetic texts and five questions, and two readers take turns by REST. Label Studio runs
on SQLite, as it comes. The result is the median of five turns. No model is active, so there are no
suggestions.
"""

import argparse
import json
import secrets
import statistics
import tempfile
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

from annotation.core.chunks import chunked
from benchmarks.filling import READERS, block_of_reports
from benchmarks.label_studio import LabelStudio, Session, choices
from benchmarks.serving import Server, filled, spread, submit, succeeded, take_next


def peer_project(peer: LabelStudio, folder: Path, tasks: dict[str, list[str]], reports: int) -> int:
    note = folder / f"project-of-{reports}.txt"
    if not note.exists():
        project = peer.session.create_project(tasks)
        texts = islice(cycle(text for _, text in block_of_reports()), reports)
        for chunk in chunked(({"data": {"text": text}} for text in texts), 10_000):
            peer.session.post(f"/api/projects/{project}/import", chunk)
        note.write_text(str(project), "utf-8")
    project = int(note.read_text("utf-8"))
    if (held := json.loads(peer.session.send(f"/api/projects/{project}/"))["task_number"]) != reports:
        raise RuntimeError(f"Label Studio holds {held:,} reports in place of {reports:,}.")
    return project


def milliseconds_each(server: Server | LabelStudio, read: Callable[[int], None], readings: int) -> float:
    before = server.cpu_seconds()
    for number in range(readings):
        read(number % len(READERS))
    return (server.cpu_seconds() - before) * 1000 / readings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("environment", type=Path, help="a virtual environment that holds label-studio")
    parser.add_argument("--reports", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--readings", type=int, default=300, help="in each turn; Label Studio does a 30th")
    parser.add_argument("--folder", type=Path, help="keep the filled SQLite study here, for another run")
    parser.add_argument("--peer-folder", type=Path, help="keep Label Studio's data here, for another run")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as scratch,
        filled(options.reports, options.folder, double_read=0) as site,
        LabelStudio(options.environment, folder := (options.peer_folder or Path(scratch)).resolve()) as peer,
    ):
        ours = Server(site, READERS)
        our_readers = [ours.script(name) for name in READERS]
        scheme = succeeded(our_readers[0].get("scheme/")).json["tasks"]
        tasks = {task["key"]: [label["code"] for label in task["labels"]] for task in scheme}
        project = peer_project(peer, folder, tasks, options.reports)
        peer_readers = [Session(peer.url, f"{name}-{secrets.token_hex(4)}") for name in READERS]

        def read_ours(reader: int) -> None:
            submit(our_readers[reader], take_next(our_readers[reader]))

        def read_peers(reader: int) -> None:
            session, result = peer_readers[reader], choices(dict.fromkeys(tasks, "0"))
            task = session.post(f"/api/dm/actions?id=next_task&project={project}", {})
            session.post(f"/api/tasks/{task['id']}/annotations/", {"result": result})

        def turn(readings: int) -> tuple[float, float]:
            theirs = milliseconds_each(peer, read_peers, max(2, readings // 30))
            return theirs, milliseconds_each(ours, read_ours, readings)

        turn(60)  # Both load code on their first requests.
        turns = [turn(options.readings) for _ in range(options.repeats)]
    theirs, our = zip(*turns, strict=True)
    print(f"Next plus submit at {options.reports:,} reports: server CPU in ms, median of {len(turns)} turns")
    print(f"  Label Studio, SQLite: {spread(theirs)}")
    print(f"  Overread, {ours.mode}: {spread(our)}")
    by_turn = [a / b for a, b in turns]
    ratio = statistics.median(theirs) / statistics.median(our)
    print(f"  Label Studio takes {ratio:.1f} times as much; turn by turn, {spread(by_turn)}")


if __name__ == "__main__":
    main()
