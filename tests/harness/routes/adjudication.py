from tests.harness.scene import Route


def routes(scene):
    scene.disputed.refresh_from_db()
    disputed, final = [scene.disputed.public_id], [scene.final.public_id]
    ruling = {"answers": scene.answers(), "revision": scene.disputed.revision}
    return [
        Route("disputes", "adjudicator"),
        Route("dispute-next", "adjudicator"),
        Route("dispute", "adjudicator", disputed),
        Route("reports", "lead analyst adjudicator"),
        Route("report", "lead analyst adjudicator", disputed),
        Route("report-reopen", "lead adjudicator", final, "post", {"tasks": ["bleed"]}),
        Route("report-exclude", "lead adjudicator", final, "post", {"reason": "other"}),
        Route("report-reread", "lead", final, "post"),
        Route("api-reread", "lead", final, "post"),
        Route("report-restore", "lead", final, "post"),
        Route("api-exclusion", "lead adjudicator", final, "post", {"reason": "other"}),
        Route("api-exclusion", "lead", final, "delete"),
        Route("api-disagreements", "adjudicator"),
        Route("api-hold", "adjudicator", disputed, "post"),
        Route("api-adjudication", "adjudicator", disputed, "post", ruling),
        Route("api-reopen", "lead adjudicator", final, "post", {"tasks": ["bleed"]}),
    ]
