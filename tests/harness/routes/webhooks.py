from tests.harness.scene import Route


def routes(scene):
    """No address is allowed, and nothing is sent."""
    webhook = scene.study.webhooks.create(url="https://hooks.example/", events=[])
    webhook.messages.create(event="job.finished", data={"job": 1}, state="failed")
    return [
        Route("api-webhooks", "lead"),
        Route("api-webhooks", "lead", method="post", data={"url": webhook.url}),
        Route("api-webhook", "lead", [webhook.pk], "delete"),
        Route("api-webhook-messages", "lead", [webhook.pk]),
        Route("api-webhook-resend", "lead", [webhook.pk], "post"),
    ]
