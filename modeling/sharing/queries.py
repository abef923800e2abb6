"""What a lead should know before a version leaves the installation, or before trusting one that came in."""

import io
import zipfile

from annotation.models import Study
from modeling.ml.card import sharing_warnings
from modeling.ml.results import Summary
from modeling.models import ModelVersion, Workbench
from modeling.versions.queries import file_content, preprocessing_of


def vocabulary_of(version: ModelVersion) -> list[str]:
    """Every word in the version's file, commonest first. It is read without loading the model."""
    with zipfile.ZipFile(io.BytesIO(file_content(version))) as archive:
        return archive.read("vocabulary.txt").decode("utf-8").split("\n")[:-1]


def why_not_shareable(version: ModelVersion) -> str:
    if version.imported:
        return "This version came in a bundle. To pass it on, use the file that you were given."
    if version.flagged_at:
        return "This version learnt from reports that have since been withdrawn or erased. Train a new one."
    return ""


def warnings_before_sharing(study: Study, version: ModelVersion) -> list[str]:
    warnings = sharing_warnings(Summary.from_json(version.summary))
    erased_at = Workbench.of(study).text_erased_at
    if erased_at and erased_at > version.created_at:
        warnings.append(
            "Text was corrected or erased after this version was trained. A new one would be safer."
        )
    return warnings


def prepared_differently(study: Study, version: ModelVersion) -> bool:
    """Whether the study now prepares text otherwise than the text that the version learnt from."""
    return bool(version.preprocessing != preprocessing_of(study))
