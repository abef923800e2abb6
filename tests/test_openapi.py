import io
import json

from django.core.management import call_command


def test_the_document_is_valid_and_complete():
    output = io.StringIO()
    call_command("spectacular", "--validate", "--fail-on-warn", "--format", "openapi-json", stdout=output)
    operations = [
        operation for path in json.loads(output.getvalue())["paths"].values() for operation in path.values()
    ]
    assert len(operations) > 40
    assert [
        operation["operationId"]
        for operation in operations
        if not operation.get("description") and not operation.get("summary")
    ] == []
