"""Which class fits and loads each model that can be trained. A class is imported only when it is used."""

from pkgutil import resolve_name

from modeling.ml.errors import ModelError
from modeling.ml.predictor import Trainable
from modeling.ml.presets import MODEL_NAMES

_CLASSES = dict.fromkeys(MODEL_NAMES, "modeling.ml.model:Model")


def class_of(model: str) -> type[Trainable]:
    """The class that implements a model, by its name in `Settings.model`."""
    if model not in _CLASSES:
        raise ModelError("This is a kind of model from another version of Overread. Upgrade to use it.")
    found: type[Trainable] = resolve_name(_CLASSES[model])
    return found
