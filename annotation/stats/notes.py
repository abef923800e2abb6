"""Sentences that warn where a task's figures are easily misread."""

from collections.abc import Iterator

from annotation.stats.shapes import TaskAgreement, ValueAgreement
from annotation.stats.wording import number, plural, with_interval

FEW, FEW_OF_A_LABEL = 30, 10
# Kappa counts as held down by skew when readers agree this often, one label is this common,
# and kappa is low and this far short of AC1.
HIGH_AGREEMENT, DOMINANT_SHARE, KAPPA_SHORTFALL = 0.8, 0.75, 0.15
LOW_KAPPA = 0.6


def notes(task: TaskAgreement) -> list[str]:
    return [*_skew(task), *_small_sample(task), *_pairs(task), *_single_reads(task), *_anchoring(task)]


def value_notes(task: ValueAgreement) -> list[str]:
    said = list(_small_sample(task))
    if "icc" in task and (unmeasured := task["n"] - task["icc"]["n"]):
        said.append(
            f"The ICC and the limits leave out {plural(unmeasured, 'report')} on which fewer than two "
            "readers found a number stated. Percent agreement counts “not stated” as an answer."
        )
    return said


def _skew(task: TaskAgreement) -> Iterator[str]:
    percent, kappa = task["percent_agreement"]["value"], task["cohen_kappa"]["value"]
    ac1 = task["gwet_ac1"]["value"]
    if percent is None or kappa is None or ac1 is None:
        return
    commonest, share = _commonest(task)
    skewed = percent >= HIGH_AGREEMENT and share >= DOMINANT_SHARE
    if skewed and kappa < min(ac1 - KAPPA_SHORTFALL, LOW_KAPPA):
        yield (
            f"Kappa is only {number(kappa)} although readers agree on {number(percent, 'share')} of reports, "
            f"because the labels are skewed: {number(share, 'share')} of answers are “{commonest}”, "
            f"so much agreement is expected by chance. Read it beside Gwet's AC1 ({number(ac1)}) and the "
            "specific agreement on the rarer labels."
        )


def _small_sample(task: TaskAgreement | ValueAgreement) -> Iterator[str]:
    patients = task["percent_agreement"].get("patients", 0)
    if 0 < patients < FEW:
        yield f"These figures rest on only {plural(patients, 'patient')}, so their intervals are rough."


def _pairs(task: TaskAgreement) -> Iterator[str]:
    pairs = task["pairs"]
    if len(pairs) < 2 or task["cohen_kappa"]["value"] is None:
        return
    if passed_over := sum(pair["cohen_kappa"]["value"] is None for pair in pairs):
        yield (
            f"The mean kappa leaves out {passed_over} of {len(pairs)} pairs of readers, who gave one and the "
            "same label throughout and so have no kappa."
        )
    rarer = 1 - _commonest(task)[1]
    thin = sum(pair["n"] for pair in pairs if pair["n"] * rarer < FEW_OF_A_LABEL)
    if 2 * thin > sum(pair["n"] for pair in pairs):
        yield (
            "Each pair of readers shares few reports with the rarer labels, so the mean of their Cohen's "
            "kappas tends to run low and its interval can miss. Krippendorff's alpha pools all readers and "
            "is the steadier figure here."
        )


def _single_reads(task: TaskAgreement) -> Iterator[str]:
    single = task["left_out"]["single_reads"]
    if 0 < task["n"] < single:
        yield (
            f"Most reports ({single:,}) were read once. Fleiss' kappa and AC1 use them to judge how common "
            "each label is; Cohen's kappa and Krippendorff's alpha do not."
        )


def _anchoring(task: TaskAgreement) -> Iterator[str]:
    gain = task["anchoring"]["paired_difference"]
    if gain["low"] is not None and gain["low"] > 0:
        yield (
            "On the same reports, assisted readers matched the model more often than blind readers did, by "
            f"{with_interval(gain, 'points')}. They may be anchoring on its suggestions."
        )


def _commonest(task: TaskAgreement) -> tuple[str, float]:
    """The name of the label given most often, and its share of the answers."""
    top = max(task["labels"], key=lambda label: label["answers"])
    return top["name"], top["answers"] / sum(label["answers"] for label in task["labels"])
