from annotation.deid_review import audits, leaks
from annotation.deid_review.settings import update_deid_settings
from tests.harness.scene import MARKUP, ROLES, Route


def routes(scene):
    [leaking] = scene.add_reports([f"Seen 03/04/2021. {MARKUP}"], queue=False)
    leaks.report_leak(actor=scene.lead, study=scene.study, report=leaking, note=MARKUP)
    update_deid_settings(actor=scene.lead, study=scene.study, never=[MARKUP])
    audit = [audits.draw_audit(actor=scene.lead, study=scene.study, size=2).pk]
    report, confirm = [leaking.public_id], {"confirm": scene.study.slug}
    mend = {"text_version": 1, "last_leak": leaking.leaks.get().pk}
    return [
        Route("deid", "lead"),
        Route("deid-report", "lead", report),
        Route("deid-report", "lead", report, "post", {**mend, "spans": '[[0, 4, "NAME"]]'}),
        Route("deid-report", "lead", report, "post", {**mend, "dismiss": ""}),
        Route("deid-audits", "lead"),
        Route("deid-audits", "lead", method="post", data={"size": 1}),
        Route("deid-audit", "lead", audit),
        Route("deid-settings", "lead"),
        Route("deid-settings", "lead", method="post", data={"mode": "generic"}),
        Route("deid-again", "lead", method="post"),
        Route("deid-everywhere", "lead", method="post", data={"terms": ["Zorb"]}),
        Route("api-deid-everywhere", "lead", method="post", data={"terms": ["Zorb"]}),
        Route("deid-words", "lead"),
        Route("deid-words", "lead", method="post", data={"word": "Zorb", "decision": "remove"}),
        Route("deid-purge", "lead"),
        Route("deid-purge", "lead", method="post", data=confirm),
        Route("api-leak", ROLES, [scene.final.public_id], "post", {"note": MARKUP}),
        Route("api-leaks", "lead"),
        Route("api-deid", "lead"),
        Route("api-deid-report", "lead", report),
        Route("api-deid-report", "lead", report, "post", {**mend, "spans": []}),
        Route("api-deid-dismiss", "lead", report, "post"),
        Route("api-deid-audits", "lead"),
        Route("api-deid-audits", "lead", method="post"),
        Route("api-deid-audit", "lead", audit),
        Route("api-deid-settings", "lead"),
        Route("api-deid-settings", "lead", method="patch", data={"mode": "generic"}),
        Route("api-deid-again", "lead", method="post"),
        Route("api-deid-words", "lead"),
        Route("api-deid-words", "lead", method="post", data={"word": "Zorb", "decision": "keep"}),
        Route("api-deid-purge", "lead", method="post", data=confirm),
    ]
