"""Finding a pretrained encoder by hub name or folder, and saying why it cannot be used."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from safetensors import SafetensorError

from modeling.ml.errors import ModelError

MAX_WEIGHTS = 450_000_000  # at two bytes each, they fit in a model file
ARCHITECTURES = ("bert", "distilbert", "modernbert", "mpnet", "roberta", "xlm-roberta")


@contextmanager
def loading(name: str) -> Iterator[None]:
    try:
        yield
    except ImportError:
        raise ModelError(
            'A pretrained encoder needs its extra: pip install "overread[transformers]".'
        ) from None
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise ModelError(
            f"The encoder {name} could not be loaded. Give the hub name of a model with safetensors weights "
            "and a tokenizer or, on a server without internet, a folder that holds them."
        ) from error


def read_config(name: str) -> Any:
    """Refuse a mistyped name or the wrong kind of model. The weights are not fetched, so this is quick."""
    with loading(name):
        from transformers import AutoConfig

        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
    if config.model_type not in ARCHITECTURES:
        raise ModelError(
            f"{name} is a {config.model_type} model. An encoder must be one of {', '.join(ARCHITECTURES)}."
        )
    return config
