from tests.scene import Route


def routes(scene):
    scene.disputed.refresh_from_db()
    disputed, final = [scene.disputed.public_id], [scene.final.public_id]
    ruling = {"answers": scene.answers(), "revision": scene.disputed.revision}
    return [
        Route("api-disagreements", "adjudicator"),
        Route("api-hold", "adjudicator", disputed, "post"),
        Route("api-adjudication", "adjudicator", disputed, "post", ruling),
        Route("api-reopen", "lead adjudicator", final, "post", {"tasks": ["bleed"]}),
    ]
