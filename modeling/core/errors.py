from collections.abc import Iterator
from contextlib import contextmanager

from annotation.core.errors import Invalid
from modeling.ml.errors import ModelError


@contextmanager
def as_user_errors(field: str = "") -> Iterator[None]:
    """Turn the library's `ModelError` into a `UserError`, which pages, routes and commands can show."""
    try:
        yield
    except ModelError as error:
        raise Invalid(str(error), field) from None
