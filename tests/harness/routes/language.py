from annotation.core.permissions import OPERATOR
from annotation.reading.suggestions import quoting, store
from modeling.language.endpoints import add_endpoint
from modeling.language.prompts import add_prompt
from tests.harness.scene import MARKUP, Route

RESULTS = "lead analyst"
# The walk runs no job, so nothing is ever sent here.
URL = "http://localhost:9/v1"


def routes(scene):
    endpoint = add_endpoint(actor=OPERATOR, name="local", url=URL, model=MARKUP, key="synthetic")
    prompt = add_prompt(actor=scene.lead, study=scene.study, endpoint=endpoint, instructions=MARKUP)
    text = scene.final.text_versions.get(current=True)
    store(
        prompt.source, {text.pk: {"bleed": {"label": "1", **quoting([(0, len(text.text))], unquoted=True)}}}
    )
    prompt.calls.create(text_version=scene.pooled.text_versions.get(current=True), failure="refused")
    limits = {"context_tokens": 8000, "reply_tokens": 500, "concurrency": 1, "timeout_seconds": 5}
    added, name = {"name": "other", "url": URL, "model": MARKUP, **limits}, [prompt.name]
    return [
        Route("endpoints", "administrator", in_study=False),
        Route("endpoints", "administrator", method="post", data=added, in_study=False),
        Route("endpoint", "administrator", ["local"], in_study=False),
        Route("endpoint", "administrator", ["local"], "post", limits, in_study=False),
        Route("prompts", RESULTS),
        Route("prompts", "lead", method="post", data={"endpoint": "local", "examples": 0}),
        Route("prompt", RESULTS, name),
        Route("prompt", "lead", name, "post", {"scope": "all"}),
        Route("prompt-disagreements", RESULTS, name),
        Route("prompt-failures", RESULTS, name),
        Route("prompt-consent", "lead", name, "post", {"consent": "true"}),
        Route("prompt-stop", "lead", name, "post"),
        Route("model", RESULTS, name),
        Route("api-endpoints", RESULTS),
        Route("api-endpoint-consent", "lead", ["local"], "put", {"consent": True}),
        Route("api-prompts", RESULTS),
        Route("api-prompts", "lead", method="post", data={"endpoint": "local"}),
        Route("api-prompt", RESULTS, name),
        Route("api-prompt-size", RESULTS, name, query="scope=all"),
        Route("api-prompt-runs", "lead", name, "post", {"scope": "all"}),
        Route("api-prompt-stop", "lead", name, "post"),
        Route("api-prompt-failures", RESULTS, name),
        Route("api-prompt-disagreements", RESULTS, name),
    ]
