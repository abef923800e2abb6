"""The endpoints that an administrator allows. Until there is one, no report is sent to a language model."""

from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from django.db import transaction

from annotation import audit
from annotation.core import keys
from annotation.core.errors import Invalid, NotFound
from annotation.core.permissions import Actor, require_administrator
from annotation.core.validation import check_model, save_changes
from modeling.models import Endpoint

if TYPE_CHECKING:
    from modeling.ml.language.client import Client

SETTINGS = ("context_tokens", "reply_tokens", "concurrency", "timeout_seconds", "reasoning", "enabled")
MAX_KEY_LENGTH = 4000


@transaction.atomic
def add_endpoint(
    *, actor: Actor, name: str, url: str, model: str, key: str = "", **settings: Any
) -> Endpoint:
    """Allow a new endpoint. The names of `settings` are among SETTINGS."""
    require_administrator(actor)
    if not model.isprintable():
        raise Invalid("Give the model's name on one line.", "model")
    endpoint = Endpoint(
        name=name, url=_base_url(url), model=model.strip(), sealed_key=_sealed(key), **settings
    )
    check_model(endpoint)
    _check_room(endpoint)
    endpoint.save()
    audit.record(actor, "endpoint.added", **described(endpoint))
    return endpoint


@transaction.atomic
def change_endpoint(*, actor: Actor, endpoint: Endpoint, key: str | None = None, **settings: Any) -> None:
    """An empty key removes the one that is stored. Disabling an endpoint also stops the runs under way."""
    require_administrator(actor)
    changed = save_changes(endpoint, settings, SETTINGS)
    _check_room(endpoint)
    if key is not None:
        endpoint.sealed_key = _sealed(key)
        endpoint.save(update_fields=["sealed_key"])
        changed.append("key")
    if changed:
        audit.record(
            actor, "endpoint.changed", endpoint=endpoint.name, settings=changed, enabled=endpoint.enabled
        )


def endpoint_named(name: str) -> Endpoint:
    known = {endpoint.name: endpoint for endpoint in Endpoint.objects.order_by("name")}
    if name not in known:
        cure = f"There are: {', '.join(known)}." if known else "An administrator can add one."
        raise NotFound(f"There is no endpoint of that name. {cure}")
    return known[name]


def described(endpoint: Endpoint) -> dict[str, Any]:
    """The endpoint as the audit trail names it."""
    return {"endpoint": endpoint.name, "host": endpoint.host, "model": endpoint.model}


def client_for(endpoint: Endpoint) -> "Client":
    """A client for the endpoint, which the caller must close."""
    from modeling.ml.language.client import Client, Connection

    return Client(
        Connection(
            url=endpoint.url,
            model=endpoint.model,
            key=keys.decrypt(endpoint.sealed_key).decode() if endpoint.sealed_key else "",
            context_tokens=endpoint.context_tokens,
            reply_tokens=endpoint.reply_tokens,
            timeout_seconds=endpoint.timeout_seconds,
            reasoning=endpoint.reasoning,
        )
    )


def _base_url(url: str) -> str:
    url = url.strip().rstrip("/").removesuffix("/chat/completions")
    try:
        parts = urlsplit(url)
        well_formed = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        well_formed = False
    if not well_formed or not _is_one_word(url):
        raise Invalid("Give an address such as http://localhost:8080/v1.", "url")
    if set(url) & set("@?#"):
        raise Invalid("The address is shown to leads, so it must hold no password, key or query.", "url")
    return parts.geturl()


def _sealed(key: str) -> bytes | None:
    if not _is_one_word(key := key.strip()) or len(key) > MAX_KEY_LENGTH:
        raise Invalid("That is not a key. Paste the key alone, with no spaces.", "key")
    return keys.encrypt(key.encode()) if key else None


def _is_one_word(text: str) -> bool:
    return all("!" <= character <= "~" for character in text)


def _check_room(endpoint: Endpoint) -> None:
    if endpoint.reply_tokens >= endpoint.context_tokens:
        raise Invalid(
            "The reply must be shorter than the context, which also holds the report.", "reply_tokens"
        )
