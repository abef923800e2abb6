from modeling.models.embeddings import VectorFile
from modeling.models.experiments import Experiment, ExperimentCell
from modeling.models.scores import Look, Scorecard
from modeling.models.versions import ModelVersion
from modeling.models.workbench import Workbench

__all__ = ["Experiment", "ExperimentCell", "Look", "ModelVersion", "Scorecard", "VectorFile", "Workbench"]
