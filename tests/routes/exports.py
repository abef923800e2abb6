from annotation.writers.formats import FORMATS
from tests.scene import Route

READERS = "lead analyst"


def routes(scene):
    choices = {"scope": "all", "format": "csv", "text": "on", "answers": "on", "metadata": "site"}
    return [
        *(Route(f"api-export-{suffix}", READERS) for suffix in FORMATS),
        Route("api-report", READERS, [scene.disputed.public_id]),
        Route("exports", READERS),
        Route("exports", READERS, method="post", data=choices),
        Route("export-count", READERS, query="scope=all"),
        Route("crosswalk", "lead", method="post"),
    ]
