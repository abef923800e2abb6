"""Today's OpenAPI document still promises all that a released one did."""

import gzip
from copy import deepcopy
from pathlib import Path

import pytest
import yaml

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def released():
    return yaml.load(gzip.decompress((HERE / "1.0-openapi.yaml.gz").read_bytes()), yaml.CSafeLoader)


@pytest.fixture(scope="module")
def today():
    return yaml.load((HERE.parents[1] / "docs" / "openapi.yaml").read_bytes(), yaml.CSafeLoader)


def resolved(document, schema):
    """The schema with its reference, or its one alternative besides null, written out."""
    if "$ref" in schema:
        return resolved(document, document["components"]["schemas"][schema["$ref"].rpartition("/")[2]])
    for keyword in ("allOf", "oneOf", "anyOf"):
        parts = [resolved(document, part) for part in schema.get(keyword, ())]
        if (
            len(
                parts := [part for part in parts if part.get("type") != "null" and part.get("enum") != [None]]
            )
            == 1
        ):
            return parts[0]
    return schema


def schema_breaks(documents, schemas, where, sent):
    """What a program sends must still be taken, and what it reads must still be there."""
    old, new = map(resolved, documents, schemas)
    if "properties" in old and (shapes := new.get("oneOf") or new.get("anyOf")):
        # New shapes may stand beside the old one, for what 1.0 could not hold.
        yield from min((list(schema_breaks(documents, (old, each), where, sent)) for each in shapes), key=len)
        return
    if old.get("type") and new.get("type") and old["type"] != new["type"]:
        yield f"{where} is now of type {new['type']}"
    if "enum" in new and (lost := set(old.get("enum", ())) - set(new["enum"])):
        yield f"{where} lost the values {sorted(lost)}"
    was, now = set(old.get("required", ())), set(new.get("required", ()))
    for name in sorted(now - was if sent else was - now):
        yield f"{where}.{name} is {'now required' if sent else 'no longer always given'}"
    for name, part in old.get("properties", {}).items():
        if name in new.get("properties", {}):
            yield from schema_breaks(documents, (part, new["properties"][name]), f"{where}.{name}", sent)
        else:
            yield f"{where}.{name} is gone"
    for keyword in ("items", "additionalProperties"):
        if isinstance(old.get(keyword), dict) and isinstance(new.get(keyword), dict):
            yield from schema_breaks(documents, (old[keyword], new[keyword]), f"{where}[]", sent)


def as_schemas(operation):
    """An operation's parameters and body, and then its replies, each as one object."""

    def by_media_type(part):
        return {"properties": {name: each["schema"] for name, each in part.get("content", {}).items()}}

    parameters = operation.get("parameters", ())
    request = {
        "properties": {each["name"]: each["schema"] for each in parameters}
        | {"body": by_media_type(operation.get("requestBody", {}))},
        "required": [each["name"] for each in parameters if each.get("required")],
    }
    return request, {
        "properties": {code: by_media_type(each) for code, each in operation["responses"].items()}
    }


def breaks(released, today):
    for path, operations in released["paths"].items():
        for method, old in operations.items():
            new = today["paths"].get(path, {}).get(method)
            if new is None or new["operationId"] != old["operationId"]:
                yield f"{old['operationId']} is gone"
                continue
            for sent, *schemas in zip((True, False), as_schemas(old), as_schemas(new), strict=True):
                yield from schema_breaks((released, today), schemas, old["operationId"], sent)


def test_every_route_field_and_value_of_1_0_is_still_there(released, today):
    # A number or a text has no labels. Every question that 1.0 could ask still has them.
    allowed = ".tasks[].labels is no longer always given"
    assert [fault for fault in breaks(released, today) if not fault.endswith(allowed)] == []


def test_a_broken_promise_is_noticed(released):
    changed = deepcopy(released)
    del changed["paths"]["/api/v1/studies/"]["post"]
    del changed["components"]["schemas"]["Job"]["properties"]["state"]
    found = list(breaks(released, changed))
    assert "studies_create is gone" in found
    assert any(fault.endswith(".state is gone") for fault in found)
