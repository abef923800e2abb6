"""Whatever a page can do, a route can do. A service is a function with a parameter named `actor`."""

import ast
import inspect
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parents[2]
# The services that have no route on purpose, each with the reason.
_ACCOUNTS = "Accounts are kept by command or behind a login, so that a leaked token cannot widen its reach."
_ENDPOINTS = "A leaked token must not be able to choose where reports are sent."
PAGES_ONLY = {
    "modeling.language.endpoints.add_endpoint": _ENDPOINTS,
    "modeling.language.endpoints.change_endpoint": _ENDPOINTS,
    "annotation.accounts.lockouts.lift": _ACCOUNTS,
    "annotation.accounts.second_factor.reset": _ACCOUNTS,
    "annotation.accounts.services.create_token": _ACCOUNTS,
    "annotation.accounts.services.set_display_name": "Only pages show a display name.",
    "annotation.accounts.services.set_enabled": _ACCOUNTS,
    "annotation.accounts.single_sign_on.disconnect": _ACCOUNTS,
    "annotation.accounts.tokens.revoke": _ACCOUNTS,
    "annotation.accounts.tokens.revoke_all": _ACCOUNTS,
    "annotation.studies.services.join_as_lead": _ACCOUNTS,
    "annotation.adjudication.services.hold_first": "A script lists the disputes, and holds the one it takes.",
    "annotation.reading.submitting.submit_and_claim_next": "A script submits, and then asks for the next.",
    "annotation.studies.guidelines.note_seen": "It records that a person has had the guideline before them.",
}


def modules_named(door):
    """Every `TOPIC/door.py` and `TOPIC/door/*.py`."""
    for app in ("annotation", "modeling"):
        for path in [*ROOT.glob(f"{app}/*/{door}.py"), *ROOT.glob(f"{app}/*/{door}/*.py")]:
            yield import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))


def resolved(node, names):
    if isinstance(node, ast.Name):
        return names.get(node.id)
    if isinstance(node, ast.Attribute) and inspect.ismodule(owner := resolved(node.value, names)):
        return getattr(owner, node.attr, None)
    return None


def services_used_by(door):
    found = set()
    for module in modules_named(door):
        for node in ast.walk(ast.parse(Path(module.__file__).read_text(encoding="utf-8"))):
            function = resolved(node, vars(module))
            if inspect.isfunction(function):
                actor = inspect.signature(function).parameters.get("actor")
                if actor and actor.kind is actor.KEYWORD_ONLY:
                    found.add(f"{function.__module__}.{function.__name__}")
    return found


def test_each_service_that_a_page_calls_has_a_route():
    on_pages = services_used_by("views")
    assert "annotation.batches.services.draw_batch" in on_pages
    without_route = on_pages - services_used_by("api")
    assert not without_route - PAGES_ONLY.keys(), (
        f"No route calls {sorted(without_route - PAGES_ONLY.keys())}"
    )
    assert PAGES_ONLY.keys() - without_route == set()
