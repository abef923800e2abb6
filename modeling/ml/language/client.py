"""One request to an OpenAI-compatible endpoint, and what can go wrong with it."""

import json
import logging
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import httpx2
import openai

from modeling.ml.language.failures import Cause, EndpointError, NoAnswer

# At lower levels the client logs whole requests, with the report in them.
logging.getLogger("openai").setLevel(logging.WARNING)

TRIES_WHEN_BUSY = 3
LONGEST_PAUSE_SECONDS = 60
MAX_REPLY_BYTES = 2_000_000
_TOO_LONG = re.compile(r"context[ _](?:length|size|window)|too (?:long|many tokens)", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class Connection:
    url: str
    model: str
    key: str = field(default="", repr=False)
    context_tokens: int
    reply_tokens: int
    timeout_seconds: float
    # OpenAI's reasoning models refuse a temperature, and have their own name for the limit on a reply.
    reasoning: bool = False


@dataclass(frozen=True, repr=False)
class Completion:
    content: str
    failure: Cause | None
    # As the server names and counts them. It need not.
    model: str
    prompt_tokens: int
    reply_tokens: int


class Client:
    """Threads may share one."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self._client = openai.OpenAI(
            base_url=connection.url,
            # Given none, the client would send whatever key the environment holds.
            api_key=connection.key or "none",
            timeout=connection.timeout_seconds,
            # Its own retries include requests that timed out, which may have been paid for.
            max_retries=0,
            # A proxy that the environment names would be able to read unencrypted requests.
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False, trust_env=connection.url.startswith("https:")
            ),
        )

    def close(self) -> None:
        self._client.close()

    def complete(self, system: str, user: str, schema: Mapping[str, Any]) -> Completion:
        """Raises `NoAnswer` if this request failed, and `EndpointError` if every request would."""
        for tries_left in reversed(range(TRIES_WHEN_BUSY)):
            try:
                return _completion(self._post(system, user, schema))
            except openai.APIStatusError as error:
                if (cause := _cause(error)) != Cause.BUSY:
                    raise NoAnswer(cause) from None
                if tries_left:
                    time.sleep(_pause(error.response.headers, 2 ** (TRIES_WHEN_BUSY - tries_left)))
            except (openai.APIConnectionError, httpx2.RequestError) as error:
                fault = error.__cause__ if isinstance(error, openai.APIConnectionError) else error
                if isinstance(fault, httpx2.ConnectError | httpx2.ConnectTimeout):
                    raise EndpointError(
                        "The endpoint cannot be reached. It may be down, its address may be wrong, or its "
                        "certificate may not be trusted."
                    ) from None
                timed_out = isinstance(fault, httpx2.TimeoutException)
                raise NoAnswer(Cause.TIMEOUT if timed_out else Cause.SERVER) from None
        raise NoAnswer(Cause.BUSY)

    def _post(self, system: str, user: str, schema: Mapping[str, Any]) -> bytes:
        connection = self.connection
        options: dict[str, Any] = (
            {"max_completion_tokens": connection.reply_tokens}
            if connection.reasoning
            else {"max_tokens": connection.reply_tokens, "temperature": 0}
        )
        deadline, body = time.monotonic() + connection.timeout_seconds, bytearray()
        # The client's time-out is for each read, so a reply that trickles in needs a deadline of its own.
        with self._client.chat.completions.with_streaming_response.create(
            model=connection.model,
            messages=[{"role": "system", "content": system}, {"role": "user", "content": user}],
            response_format={
                "type": "json_schema",
                "json_schema": {"name": "answers", "strict": True, "schema": dict(schema)},
            },
            **options,
        ) as response:
            for part in response.iter_bytes():
                body += part
                if len(body) > MAX_REPLY_BYTES:
                    raise NoAnswer(Cause.BROKEN)
                if time.monotonic() > deadline:
                    raise NoAnswer(Cause.TIMEOUT)
        return bytes(body)


def _cause(error: openai.APIStatusError) -> Cause:
    status, said = error.status_code, str(error.body)
    if status < 400:
        raise EndpointError("The endpoint redirects to another address, and reports are never sent on.")
    if status in (401, 403):
        raise EndpointError(f"The endpoint refused its key ({status}).")
    if status in (404, 405):
        raise EndpointError(
            f"The endpoint knows no such address or model ({status}). Most addresses end in /v1."
        )
    if status == 402 or "insufficient_quota" in said:
        raise EndpointError("The endpoint's account has run out of credit.")
    if status in (429, 503):
        return Cause.BUSY
    if status == 413 or _TOO_LONG.search(said):
        return Cause.TOO_LONG
    if "content_filter" in said:
        return Cause.REFUSED
    if status in (408, 504):
        return Cause.TIMEOUT
    if status >= 500:
        return Cause.SERVER
    return Cause.SCHEMA if "schema" in said.lower() else Cause.REJECTED


def _pause(headers: Mapping[str, str], otherwise: float) -> float:
    for name, seconds in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            return max(0, min(LONGEST_PAUSE_SECONDS, float(headers[name]) * seconds))
    return otherwise


def _completion(body: bytes) -> Completion:
    try:
        reply = json.loads(body)
        choice, usage = reply["choices"][0], reply.get("usage") or {}
        message, ending, failure = choice.get("message") or {}, choice.get("finish_reason"), None
        if message.get("refusal") or ending == "content_filter":
            failure = Cause.REFUSED
        elif ending == "length":
            failure = Cause.UNFINISHED
        model = "".join(filter(str.isprintable, str(reply.get("model") or "")[:200]))
        counts = (min(abs(int(usage.get(f"{name}_tokens") or 0)), 10**8) for name in ("prompt", "completion"))
        return Completion(str(message.get("content")), failure, model, *counts)
    except (AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError):
        raise NoAnswer(Cause.BROKEN) from None
