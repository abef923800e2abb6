from collections.abc import Iterator
from contextlib import contextmanager

from annotation.core.errors import Invalid
from modeling.ml.errors import ModelError


@contextmanager
def as_user_errors(field: str = "") -> Iterator[None]:
    """Makes the library's objection a refusal, which pages, routes, commands and jobs know how to show."""
    try:
        yield
    except ModelError as error:
        raise Invalid(str(error), field) from None
