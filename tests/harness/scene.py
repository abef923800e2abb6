"""A study with something in every state, and the list of every route with who may use it.

Each topic lists its routes in routes/TOPIC.py, as `def routes(scene) -> list[Route]`, making there any
further objects that they need. Whatever a person can type should hold MARKUP.
"""

from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path

from django.urls import reverse

from annotation import schemes
from annotation.batches.quality import create_quality_batch
from tests.harness.cast import Cast

MARKUP = "<script>alert(1)</script><img src=x onerror=alert(1)>"
ROLES = "lead annotator adjudicator analyst"


@dataclass
class Route:
    name: str
    # Space-separated roles that are let in. Outside a study also: outsider, anonymous, administrator.
    roles: str
    arguments: list = field(default_factory=list)
    method: str = "get"
    data: object = None
    query: str = ""
    in_study: bool = True
    # Whether it takes JSON although it is not under /api/.
    json: bool = False

    def url(self, scene):
        study = [scene.study.slug] if self.in_study else []
        return reverse(self.name, args=[*study, *self.arguments]) + (f"?{self.query}" if self.query else "")


class Scene(Cast):
    """`final`, `disputed`, `leased` (to ann, as `seat`), `pooled`; `annotation` is ann's on `disputed`."""

    def __init__(self):
        tasks = schemes.built_in("head-ct").tasks
        tasks[0]["title"] += MARKUP
        tasks[0]["labels"][0]["name"] += MARKUP
        super().__init__(
            schemes.Scheme(tasks, guideline=f"Read **closely**. {MARKUP}"), title=f"Head CT {MARKUP}"
        )
        text = f"FINDINGS: New subdural hematoma, seen 03/04/2021. {MARKUP}\r\nIMPRESSION: Café 🧠 worse."
        fields = {"split": "train", "metadata": {"site": MARKUP}}
        [expert] = self.add_reports([text], queue=False, **fields)
        self.import_labels(expert, **self.answers())
        self.calibration = create_quality_batch(
            actor=self.lead,
            study=self.study,
            kind="calibration",
            size=1,
            name=MARKUP,
            allowed_readers=[self.ann.pk],
        )
        self.read(self.ann, bleed="2")
        [self.final] = self.add_reports([text], **fields)
        self.read(self.ann, bleed="2")
        self.read(self.bob, bleed="2")
        [self.disputed] = self.add_reports([text], **fields)
        marks = [{"task": "bleed", "start": 10, "end": 80}]
        self.annotation = self.read(self.ann, bleed="2", note=MARKUP, marks=marks)
        self.read(self.bob, bleed="0", unsure=True)
        [self.leased] = self.add_reports([text], **fields)
        self.seat = self.claim(self.ann)
        [self.pooled] = self.add_reports([text], queue=False, **fields)

    def people(self):
        return dict(zip(ROLES.split(), [self.lead, self.ann, self.judge, self.analyst], strict=True))

    def routes(self):
        topics = sorted(path.stem for path in (Path(__file__).parent / "routes").glob("*.py"))
        return [
            route for topic in topics for route in import_module(f"tests.harness.routes.{topic}").routes(self)
        ]
