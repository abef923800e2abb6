from tests.harness.scene import Route


def routes(scene):
    batch = [scene.leased.batch_items.get().batch_id]
    return [
        Route("calibration", "annotator", [scene.calibration.pk]),
        Route("batches", "lead"),
        Route("batch-draw", "lead"),
        Route("batch-quality", "lead"),
        Route("batch", "lead", batch),
        Route("batch-return", "lead", batch, "post"),
        Route("api-batches", "lead analyst"),
        Route("api-batches", "lead", method="post", data={"size": 1}),
        Route("api-batch", "lead analyst", batch),
        Route("api-batch", "lead", batch, "patch", {"name": "Renamed"}),
        Route("api-batch-items", "lead analyst", batch),
        Route("api-batch-return", "lead", batch, "post"),
    ]
