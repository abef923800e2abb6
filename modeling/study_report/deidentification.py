"""What was removed from the text, and how well by the lead's own audit."""

from django.db.models import Count

from annotation.deid_review.audit_queries import audit_results
from annotation.deid_review.queries import replacements
from annotation.models import Leak
from annotation.stats.wording import plural
from annotation.studies.queries import text_settings
from annotation.text.sections import SECTIONS
from annotation.writers.documents import Cell, PrintedTable
from modeling.study_report.parts import Blank, Part, Subject, estimate, not_done

TITLE = "De-identification and its audit"
_REPLACEMENTS = {
    "tags": "typed tags",
    "relative": "typed tags, in which a date is given as its distance from the report's own",
    "generic": "one generic tag",
    "surrogates": "invented stand-ins",
}


def part(subject: Subject) -> Part:
    study, replaced = subject.study, replacements(subject.study)
    if not replaced.total:
        return not_done("deidentification", TITLE, "There is no text to de-identify.")
    if study.deidentify:
        options = text_settings(study).options
        how = (
            "by patterns and from the reports' own fields alone,"
            if options.patterns_only
            else "automatically"
        )
        said = [f"Identifiers were found {how} and replaced by {_REPLACEMENTS[options.mode]}."]
    else:
        said = ["The text was declared free of identifiers, and Overread did not de-identify it."]
    methods = list(said)
    if not study.deidentify and not study.synthetic:
        methods.append(Blank("How it had been de-identified."))

    audits = [
        found for audit in study.deid_audits.order_by("pk") if (found := audit_results(audit))["checked"]
    ]
    if audits:
        last = audits[-1]
        recall = estimate(last["recall"], percent=True)
        finding = (
            "they held no identifier"
            if recall.value is None
            else f"{recall} of identifying words had been removed"
        )
        which = f"the last of {len(audits)} audits" if audits[1:] else "an audit"
        methods.append(f"In {which}, of {plural(last['checked'], 'random report')}, {finding}.")
    elif study.deidentify:
        methods.append("The de-identification was not audited in Overread.")

    leaks = dict(study.leaks.values_list("outcome").annotate(Count("report", distinct=True)))
    if leaks:
        outcomes = ", ".join(f"{leaks.get(outcome, 0):,} {outcome}" for outcome in Leak.Outcome.values)
        said.append(f"Reports in which a leak was suspected: {outcomes}.")
    if study.sections:
        kept = ", ".join(SECTIONS[key].lower() for key in study.sections)
        methods.append(f"The text was cut to these sections, where present: {kept}.")

    by_class = audits[-1]["recall_by_class"] if audits else {}
    rows: list[list[Cell]] = [
        [kind, replaced.spans[kind], replaced.reports[kind]]
        + [estimate(by_class.get(kind), percent=True)] * bool(audits)
        for kind in dict.fromkeys([*(kind for kind, _ in replaced.spans.most_common()), *by_class])
    ]
    columns = ["Class", "Replacements", "Reports", *["Recall in the last audit"] * bool(audits)]
    audited = PrintedTable(
        "deid-audits",
        "Audits of random samples",
        ["Drawn", "Checked", "Drawn from", "Recall", "Precision", "Reports with a miss"],
        [
            [
                f"{audit['drawn_at']:%Y-%m-%d}",
                f"{audit['checked']:,} of {audit['size']:,}",
                audit["drawn_from"],
            ]
            + [estimate(audit[name], percent=True) for name in ("recall", "precision", "leak_rate")]
            for audit in audits
        ],
        notes=["Recall and precision count words, as the de-identifier left them before any correction."],
        empty="No audit has been done, so how many identifiers were missed is unknown." * study.deidentify,
    )
    tables = [PrintedTable("deid", "Identifiers replaced", columns, rows), audited]
    return Part("deidentification", TITLE, said, tables, methods)
