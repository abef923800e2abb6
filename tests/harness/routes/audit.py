from tests.harness.scene import Route


def routes(scene):
    kinds = ("", "-csv", "-jsonl")
    return [
        Route("audit", "lead", query="actor=lead&since=2020-01-01"),
        Route("audit", "lead", query="export=csv"),
        Route("audit", "lead", method="post", data={"report": scene.final.public_id}),
        *(Route(f"api-audit{kind}", "lead") for kind in kinds),
        Route("installation-audit", "", in_study=False),
        *(Route(f"api-installation-audit{kind}", "", in_study=False) for kind in kinds),
    ]
