import deid
from annotation.models import Study
from annotation.models.imports import unseal
from annotation.text.preparation import TextSettings


def text_settings(study: Study) -> TextSettings:
    stored = dict(study.deid_options)
    if terms := stored.pop("sealed_terms", None):
        stored |= {name: words for name, words in unseal(terms.encode()).items() if name != "checked"}
    options = {name: tuple(v) if isinstance(v, list) else v for name, v in stored.items()}
    return TextSettings(study.deidentify, deid.Options(**options), tuple(study.sections))  # type: ignore[arg-type]
