import time
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotation.core.errors import Conflict
from annotation.core.permissions import OPERATOR
from annotation.exporting import releases
from annotation.exporting.release_queries import described, release_named, releases_of
from annotation.exporting.selection import contents_from, selection_from
from annotation.jobs import running
from annotation.jobs import services as jobs
from annotation.management.base import OverreadCommand
from annotation.management.downloads import add_corpus_options, save
from annotation.models import Release, Study
from annotation.studies.queries import study_named
from annotation.writers.shapes import left_out_sentence


class Command(OverreadCommand):
    help = "Freeze, list, download or withdraw releases: named exports that never change."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = actions.add_parser("create", help="freeze a release")
        listing = actions.add_parser("list", help="print each release's name, state, reports and SHA-256")
        download = actions.add_parser("download", help="save a release's zip")
        withdraw = actions.add_parser("withdraw", help="delete a release's file for good")
        for action in create, listing, download, withdraw:
            action.add_argument("study")
            if action is not listing:
                action.add_argument("name", help="such as v1.0")
        add_corpus_options(create, answers_by_default="yes")
        create.add_argument("--description", default="", help="for the dataset card, in Markdown")
        create.add_argument("--licence", "--license", default="", help="or the terms on which it may be used")
        create.add_argument("--output", type=Path, metavar="FILE", help="also save the zip here")
        download.add_argument("--output", type=Path, metavar="FILE", help="default: STUDY-NAME.zip")
        for action in create, listing:
            action.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        study = study_named(options["study"])
        if options["action"] == "list":
            found = list(releases_of(study).reverse())
            if options["json"]:
                self.print_json({"releases": [described(release) for release in found]})
            else:
                for release in found:
                    self._print(release)
        elif options["action"] == "create":
            release = self._create(study, options)
            if options["json"]:
                self.print_json(described(release))
            else:
                self._print(release)
            if options["output"]:
                self._download(study, release, options["output"])
        elif options["action"] == "download":
            self._download(study, release_named(study, options["name"]), options["output"])
        else:
            release = release_named(study, options["name"])
            releases.withdraw_release(actor=OPERATOR, study=study, release=release)
            self.stdout.write(f"The release {release.name} is withdrawn. Tell whoever has a copy.")

    def _print(self, release: Release) -> None:
        self.stdout.write(f"{release.name}\t{release.state}\t{release.reports}\t{release.sha256}")

    def _create(self, study: Study, options: dict[str, Any]) -> Release:
        release = releases.create_release(
            actor=OPERATOR,
            study=study,
            selection=selection_from(options),
            contents=contents_from(options, answers=True),
            **{name: options[name] for name in ("name", "description", "licence")},
        )
        job = release.job
        assert job is not None
        self.note(f"Freezing {release.name}…")
        try:
            running.run(job.pk)
            # A worker may have got to it first.
            while (release := release_named(study, release.name)).state == "building":
                time.sleep(0.5)
        except KeyboardInterrupt:
            jobs.cancel(actor=OPERATOR, study=study, job=job)
            raise
        if release.state != "ready":
            raise Conflict(release.reason)
        if left_out := left_out_sentence(release.counts["left_out"]):
            self.note(left_out)
        return release

    def _download(self, study: Study, release: Release, output: Path | None) -> None:
        download = releases.download_release(actor=OPERATOR, study=study, release=release)
        save(download.chunks, output := output or Path(download.name))
        self.note(f"Saved {output}, whose SHA-256 is {release.sha256}.")
