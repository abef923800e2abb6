from tests.scene import MARKUP, ROLES, Route


def routes(scene):
    return [
        Route("api-leak", ROLES, [scene.final.public_id], "post", {"note": MARKUP}),
    ]
