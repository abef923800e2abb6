"""The agreement result, as the command and the REST route print it."""

from typing import Literal, NotRequired, TypedDict, cast

Method = Literal["jackknife", "exact", "F"]
Period = Literal["day", "week", "month", "quarter", "year"]


class Statistic(TypedDict):
    """A value with its 95% interval, or no value and the reason why."""

    value: float | None
    low: float | None
    high: float | None
    n: int
    patients: NotRequired[int]
    method: NotRequired[Method]
    reason: NotRequired[str]


class Bounds(TypedDict):
    low: float
    high: float


class Headline(TypedDict):
    n: int
    percent_agreement: Statistic
    cohen_kappa: Statistic


class Measures(Headline):
    disagreements: int
    fleiss_kappa: Statistic
    krippendorff_alpha: Statistic
    gwet_ac1: Statistic
    linear_kappa: NotRequired[Statistic]
    quadratic_kappa: NotRequired[Statistic]
    ordinal_alpha: NotRequired[Statistic]


class Pair(Headline):
    """The first annotator's labels are the rows of `confusion`."""

    annotators: list[str]
    confusion: list[list[int]]
    asymptotic_interval: Bounds | None
    linear_kappa: NotRequired[Statistic]
    quadratic_kappa: NotRequired[Statistic]


class Confusion(TypedDict):
    """With two readers, their table. With more, no annotators: each clash is counted above the diagonal."""

    annotators: list[str] | None
    counts: list[list[int]]


class LabelAgreement(TypedDict):
    """One label against all the others."""

    code: str
    name: str
    answers: int
    final_labels: int
    specific_agreement: Statistic
    percent_agreement: Statistic
    cohen_kappa: Statistic
    gwet_ac1: Statistic


class ReaderFigures(TypedDict):
    annotator: str
    answers: int
    final: Headline
    gold: Headline
    calibration: Headline
    repeats: Headline
    lean: Statistic


class Slice(Headline):
    name: str
    fleiss_kappa: Statistic


class Slices(TypedDict):
    """`whole` is every report with two readings. A time slice is named by the first day of its `period`."""

    whole: Slice
    batch: list[Slice]
    site: list[Slice]
    guideline: list[Slice]
    time: list[Slice]
    period: Period


class Anchoring(TypedDict):
    """How often answers matched the model. `paired_difference` is assisted minus blind on one report."""

    assisted: Statistic
    blind: Statistic
    paired_difference: Statistic


class LeftOut(TypedDict):
    """Answers that are not in the headline figures. One revised after unblinding still counts as it was."""

    single_reads: int
    excluded: int
    retired: int
    calibration: int
    gold: int
    repeats: int
    earlier_rounds: int
    after_unblinding: int
    not_applicable: NotRequired[int]


class SampleSize(TypedDict):
    """Double reads for a kappa interval of `width`, from the `observed` spread or an `assumed` kappa."""

    width: float
    basis: Literal["observed", "assumed"]
    kappa: float
    total: int
    more: int


class TaskAgreement(Measures):
    title: str
    ordinal: bool
    unassisted: Measures
    pairs: list[Pair]
    confusion: Confusion
    labels: list[LabelAgreement]
    readers: list[ReaderFigures]
    slices: Slices
    anchoring: Anchoring
    left_out: LeftOut
    notes: list[str]
    plan: NotRequired[SampleSize]


class Limits(TypedDict):
    """Bland and Altman's 95% limits of agreement. A difference is the first reader less the second."""

    mean_difference: Statistic
    sd: float | None
    lower_limit: Statistic
    upper_limit: Statistic


class Coefficients(TypedDict, total=False):
    """A `multiple` has the first two, and a `number` the rest."""

    masi_alpha: Statistic
    krippendorff_alpha: Statistic
    icc: Statistic
    interval_alpha: Statistic
    bland_altman: Limits


class Point(TypedDict):
    """`n` pairs of readings with this mean and difference."""

    mean: float
    difference: float
    n: int


class Details(TypedDict, total=False):
    """A `multiple` has figures for each label. A `number` has the points of its plot, and their unit."""

    labels: list[LabelAgreement]
    points: list[Point]
    unit: str


class Matches(TypedDict):
    n: int
    percent_agreement: Statistic


class ValueMeasures(Matches, Coefficients):
    disagreements: int


class ValuePair(ValueMeasures):
    annotators: list[str]


class ReaderMatches(TypedDict):
    annotator: str
    answers: int
    final: Matches
    gold: Matches
    calibration: Matches
    repeats: Matches


class ValueAgreement(ValueMeasures, Details):
    """Agreement on a task whose answers are not single labels."""

    title: str
    kind: str
    unassisted: ValueMeasures
    pairs: list[ValuePair]
    readers: list[ReaderMatches]
    left_out: LeftOut
    notes: list[str]


class Seconds(TypedDict):
    """The median time spent on a reading."""

    assisted: Statistic
    blind: Statistic


class Agreement(TypedDict):
    tasks: dict[str, TaskAgreement | ValueAgreement]
    seconds: Seconds


def by_label(result: Agreement) -> dict[str, TaskAgreement]:
    """The tasks that take one label, which alone have a confusion table and a kappa."""
    return {key: cast(TaskAgreement, task) for key, task in result["tasks"].items() if "confusion" in task}


def by_value(result: Agreement) -> dict[str, ValueAgreement]:
    return {key: task for key, task in result["tasks"].items() if "confusion" not in task}
