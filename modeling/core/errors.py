from collections.abc import Iterator
from contextlib import contextmanager

from annotation.core.errors import Invalid
from annotation.models import Study
from modeling.core.wording import named_among
from modeling.ml.errors import ModelError


@contextmanager
def as_user_errors(field: str = "", study: Study | None = None) -> Iterator[None]:
    """Turn the library's `ModelError` into a `UserError`, which pages, routes and commands can show.

    With the `study`, a question is called by its title.
    """
    try:
        yield
    except ModelError as error:
        raise Invalid(named_among(str(error), study.targets if study else {}), field) from None
