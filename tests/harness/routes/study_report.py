from tests.harness.scene import Route

READERS = "lead analyst"


def routes(scene):
    return [
        Route("study-report", READERS),
        Route("study-report", READERS, method="post", data={"min_cell": 1}),
        *(Route(f"api-study-report-{suffix}", READERS) for suffix in ("html", "zip", "json")),
    ]
