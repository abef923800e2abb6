"""The tables of `modeling`, which every topic imports from here."""

from modeling.models.active_learning import ActiveDraw, StandingQueue
from modeling.models.cohorts import Classification, ClassificationChunk, SampleFrame
from modeling.models.embeddings import VectorFile
from modeling.models.experiments import Experiment, ExperimentCell
from modeling.models.language import Endpoint, EndpointConsent, Prompt, PromptCall, PromptExample
from modeling.models.scores import Look, Scorecard
from modeling.models.second_looks import LabelCheck, SecondLook
from modeling.models.versions import ModelVersion
from modeling.models.workbench import Workbench

__all__ = [
    "ActiveDraw",
    "Classification",
    "ClassificationChunk",
    "Endpoint",
    "EndpointConsent",
    "Experiment",
    "ExperimentCell",
    "LabelCheck",
    "Look",
    "ModelVersion",
    "Prompt",
    "PromptCall",
    "PromptExample",
    "SampleFrame",
    "Scorecard",
    "SecondLook",
    "StandingQueue",
    "VectorFile",
    "Workbench",
]
