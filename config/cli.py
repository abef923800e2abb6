"""The `overread` command."""

import gc
import io
import os
import sys

COMMANDS = {
    "demo": "serve two synthetic studies, to try the product",
    "serve": "run the web server and, when embedded, its worker",
    "worker": "run a worker alone",
    "study": "create, list, close or destroy studies, or print their ethics sheet",
    "user": "add a person to a study, or issue their link or API token",
    "import": "bring reports in from files",
    "import-labels": "bring in readings or final labels made elsewhere",
    "import-predictions": "bring in an outside model's predictions as suggestions",
    "sections": "choose the sections that a study reads",
    "imports": "list a study's imports, or undo one",
    "settings": "show or change a study's settings, or its de-identification's",
    "guideline": "print the guideline, or publish its next version",
    "batch": "list, draw, choose or return batches",
    "reports": "find reports by phrase, state, label, site or anything else",
    "agreement": "print how well the readers agree",
    "train": "train a model on the final labels",
    "model": "list, activate, score or share model versions",
    "active-learning": "have the model choose the reports to label",
    "second-looks": "send the labels likeliest to be wrong to the adjudicators",
    "second-reader": "let a model be the second reader of train reports",
    "experiment": "rerun the Shin or the Obeid study on your corpus",
    "prompt": "have a language model suggest answers",
    "endpoint": "add a language model that leads may send reports to",
    "predict": "label a file of reports with a trained model",
    "cohort": "classify every report, then filter, export or send some to readers",
    "prevalence": "estimate how common each label is in the cohort",
    "report": "write the study report, with draft methods",
    "export": "write the labelled corpus",
    "release": "freeze the corpus as a named, checksummed release",
    "withdraw": "erase a patient from a study",
    "job": "list, cancel or retry background jobs",
    "webhook": "have an address told of a study's events",
    "audit": "verify or export the audit trails",
    "backup": "copy the whole installation into one file, even while it runs",
    "restore": "bring a backup back, into SQLite or PostgreSQL",
    "keys": "make secret keys, or rotate the encryption key",
    "deid": "de-identify a file, with no study",
    "deid-score": "score the de-identifier on a gold file",
}


def main() -> None:
    # Reports hold any script, and a redirected stream on Windows would otherwise be cp1252.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")

    name, *arguments = sys.argv[1:] or ["--help"]
    if name in ("--help", "-h", "help") and not arguments:
        print(_overview())
        return
    if name == "--version":
        from importlib.metadata import version

        print(version("overread"))
        return

    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    # Imports leave almost no garbage, yet the collector would search them at every 700 new objects.
    gc.set_threshold(50_000)
    from django.core.management import execute_from_command_line

    module = name if name.startswith("-") else name.replace("-", "_")
    execute_from_command_line(["overread", module, *arguments])


def _overview() -> str:
    width = max(map(len, COMMANDS))
    rows = "\n".join(f"  {name:<{width}}  {purpose}" for name, purpose in COMMANDS.items())
    return f"usage: overread COMMAND ...\n\n{rows}\n\n`overread COMMAND --help` gives a command's options."
