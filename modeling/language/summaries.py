"""Endpoints and prompts as the JSON that routes and commands give."""

from dataclasses import asdict
from typing import Any

from annotation.models import Split, Study
from modeling.language.queries import has_consent, usage_of, why_not_runnable
from modeling.language.trials import matches_of
from modeling.models import Endpoint, Prompt


def endpoint_summary(study: Study, endpoint: Endpoint) -> dict[str, Any]:
    facts = {name: getattr(endpoint, name) for name in ("name", "host", "model", "context_tokens", "enabled")}
    return {**facts, "consent": has_consent(study, endpoint)}


def prompt_summary(prompt: Prompt) -> dict[str, Any]:
    return {
        "id": prompt.name,
        "endpoint": prompt.endpoint.name,
        "model": prompt.endpoint.model,
        "guideline_version": prompt.guideline.version,
        "instructions": prompt.instructions,
        "examples": prompt.example_count,
        "active": prompt.source.active,
        "created_at": prompt.source.created_at.isoformat(),
    }


def prompt_in_full(prompt: Prompt) -> dict[str, Any]:
    usage = asdict(usage_of(prompt))
    return {
        **prompt_summary(prompt),
        "text": prompt.text,
        "blocked": why_not_runnable(prompt),
        **{name: usage[name] for name in ("answered", "unquoted", "failed", "prompt_tokens", "reply_tokens")},
        "matches": {
            split.value: {key: asdict(found) for key, found in matches_of(prompt, split).items()}
            for split in (Split.TRAIN, Split.DEV)
        },
    }
