import json
import re
from collections.abc import Mapping
from typing import IO, Any

from django.conf import settings
from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser
from rest_framework.utils import json as strict_json

_ESCAPED_NUL = re.compile(rb"(?<!\\)(?:\\\\)*+\\u0000")


class TextSafeJSONParser(BaseParser):
    """JSON of bounded size, without the characters that PostgreSQL cannot store."""

    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        body = stream.read(limit + 1)
        if len(body) > limit:
            raise ParseError(f"The body is over {limit // 2**20} MB. Send it in parts.")
        try:
            document = strict_json.loads(body)
            storable = json.dumps(document, ensure_ascii=False).encode()
        except json.JSONDecodeError as error:
            raise ParseError(f"The body is not valid JSON: {error}.") from None
        except (ValueError, RecursionError):
            raise ParseError("The body must be JSON in valid Unicode, with finite numbers.") from None
        if _ESCAPED_NUL.search(storable):
            raise ParseError("The body holds a NUL character, which is not text.")
        return document
