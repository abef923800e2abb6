from tests.harness.scene import Route


def routes(scene):
    seat, done, answers = [scene.seat.pk], [scene.annotation.assignment_id], {"answers": scene.answers()}
    return [
        Route("read", "annotator"),
        Route("read-back", "annotator"),
        Route("read-history", "annotator"),
        Route("read-again", "annotator", done),
        Route("read-skips", "annotator", method="post"),
        Route("read-submit", "annotator", seat, "post", answers, json=True),
        Route("read-correct", "annotator", done, "post", answers, json=True),
        Route("api-next", "annotator", method="post"),
        Route("api-assignments", "annotator"),
        Route("api-submit", "annotator", seat, "post", answers),
        Route("api-correct", "annotator", done, "post", answers),
        Route("api-skip", "annotator", seat, "post"),
        Route("api-skip", "annotator", seat, "delete"),
        Route("api-exclude", "annotator", seat, "post", {"reason": "unreadable"}),
        Route("api-skips", "annotator", method="delete"),
    ]
