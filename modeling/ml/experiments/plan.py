"""Which cells an experiment has."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from itertools import product
from typing import Any, Self

from modeling.ml.errors import ModelError
from modeling.ml.presets import AUTO, ENCODER, MODEL_NAMES, NETWORKS, OBEID_BASELINES, SHIN_BASELINES, TITLES
from modeling.ml.settings import Settings

Cell = dict[str, Any]
EXPERIMENTS = {
    "shin": "Shin 2017: baselines, the network grid and human agreement",
    "obeid": "Obeid 2019: original against de-identified text",
}
ORIGINAL, DEIDENTIFIED = "original", "de-identified"
METHOD_TITLES = {"skipgram": "skip-gram", "cbow": "CBOW"}


@dataclass(frozen=True, kw_only=True)
class _Options:
    seed: int = 0
    max_epochs: int = Settings.max_epochs
    shared_encoder: bool = True

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        defaults = asdict(cls())
        for name, value in given.items():
            if name not in defaults:
                raise ModelError(f"There is no option named {name!r}. Choose from {', '.join(defaults)}.")
            if isinstance(defaults[name], tuple) and not (isinstance(value, list | tuple) and value):
                raise ModelError(f"The option {name} needs a list of one value or more.")
        lists = {k: tuple(dict.fromkeys(v)) for k, v in given.items() if isinstance(defaults[k], tuple)}
        options = cls(**{**given, **lists})
        options.settings()
        return options

    def settings(self, **changes: Any) -> dict[str, Any]:
        common = {"seed": self.seed, "max_epochs": self.max_epochs, "shared_encoder": self.shared_encoder}
        # Neither paper weighs classes, and a network that did would have an edge over baselines that do not.
        common["weigh_classes"] = False
        Settings(**common, **changes)  # type: ignore[arg-type]
        return common | changes


@dataclass(frozen=True, kw_only=True)
class ShinOptions(_Options):
    """The paper's corpus sizes, 20,000 to 80,000, and training sizes, 500 and 1,000, become shares."""

    baselines: tuple[str, ...] = tuple(SHIN_BASELINES)
    methods: tuple[str, ...] = ("skipgram", "cbow")
    widths: tuple[int, ...] = (100, 200, 400)
    corpus_shares: tuple[float, ...] = (0.25, 0.5, 0.75, 1.0)
    attention_filters: tuple[int, ...] = (10, 20)
    train_shares: tuple[float, ...] = (0.5, 1.0)
    nam: str = "nam"


@dataclass(frozen=True, kw_only=True)
class ObeidOptions(_Options):
    models: tuple[str, ...] = (
        "keywords",
        "icd",
        "majority",
        *OBEID_BASELINES,
        "obeid-d50",
        "obeid-d200",
        "obeid-w2v",
    )
    texts: tuple[str, ...] = (ORIGINAL, DEIDENTIFIED)
    folds: int = 5
    repeats: int = 5


def plan(experiment: str, options: Mapping[str, Any] | None = None) -> list[Cell]:
    """Cells that may run in any order. `options` replace fields of `ShinOptions` or `ObeidOptions`."""
    if experiment not in EXPERIMENTS:
        raise ModelError(
            f"There is no experiment named {experiment!r}. Choose from {', '.join(EXPERIMENTS)}."
        )
    given = options or {}
    cells = _shin(ShinOptions.parse(given)) if experiment == "shin" else _obeid(ObeidOptions.parse(given))
    return [{"experiment": experiment, **cell} for cell in cells]


def _check(name: str, values: tuple[Any, ...], allowed: Any) -> None:
    for value in values:
        if value not in allowed:
            raise ModelError(f"The option {name} cannot be {value!r}. Choose from {', '.join(allowed)}.")


def _shin(options: ShinOptions) -> list[Cell]:
    _check("baselines", options.baselines, (*SHIN_BASELINES, *OBEID_BASELINES, "linear"))
    _check("methods", options.methods, METHOD_TITLES)
    _check("nam", (options.nam,), ("nam", "nam-published"))
    if not all(
        isinstance(s, int | float) and 0 < s <= 1 for s in options.corpus_shares + options.train_shares
    ):
        raise ModelError("A share must be above 0 and at most 1.")
    options = replace(options, corpus_shares=tuple(sorted(options.corpus_shares)))
    most = max(options.train_shares)
    cells: list[Cell] = [
        {"title": TITLES[name], "corpus_share": 1.0, "runs": [_run(options.settings(model=name), most)]}
        for name in options.baselines
    ]
    # word2vec costs more than a network, so a cell is one set of vectors and every network that uses it.
    for method, width, share in product(options.methods, options.widths, options.corpus_shares):
        cnn = options.settings(model="cnn", embedding=method, width=width)
        runs = [_run(cnn, most)]
        if share == options.corpus_shares[-1]:
            runs += [_run(cnn, smaller) for smaller in options.train_shares if smaller != most]
            runs += [
                _run(
                    options.settings(
                        model=options.nam, embedding=method, width=width, attention_filters=count
                    ),
                    most,
                )
                for count in options.attention_filters
            ]
        title = f"Networks on {METHOD_TITLES[method]}, width {width}, {share:.0%} of the corpus"
        cells.append({"title": title, "corpus_share": share, "runs": runs})
    return cells


def _run(settings: dict[str, Any], train_share: float) -> dict[str, Any]:
    return {"settings": settings, "train_share": train_share}


def _obeid(options: ObeidOptions) -> list[Cell]:
    _check("models", options.models, [name for name in MODEL_NAMES if name not in (AUTO, ENCODER)])
    _check("texts", options.texts, (ORIGINAL, DEIDENTIFIED))
    if options.folds not in range(2, 21) or options.repeats not in range(1, 21):
        raise ModelError("Choose 2 to 20 folds and 1 to 20 repeats.")
    return [
        {
            "title": f"{TITLES[name]}, {text} text, repeat {repeat + 1}",
            "settings": options.settings(model=name),
            "text": text,
            # The paper learnt its vectors on the original notes, for both texts.
            "vectors_text": _vectors_text(name, options.texts),
            "folds": options.folds,
            "repeat": repeat,
        }
        for name, text, repeat in product(options.models, options.texts, range(options.repeats))
    ]


def _vectors_text(model: str, texts: tuple[str, ...]) -> str | None:
    if model not in NETWORKS or NETWORKS[model].embedding == "random":
        return None
    return ORIGINAL if ORIGINAL in texts else DEIDENTIFIED


def uses_originals(cell: Cell) -> bool:
    return ORIGINAL in (cell.get("text"), cell.get("vectors_text"))
