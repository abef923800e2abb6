from tests.harness.scene import Route

RESULTS = "lead analyst"


def routes(scene):
    return [
        Route("agreement", RESULTS),
        Route("agreement-reports", RESULTS, query="task=severity&label=0&label=0"),
        Route("agreement-table", RESULTS, ["labels"]),
        Route("agreement-forest", RESULTS),
        Route("agreement-over-time", RESULTS, ["severity"]),
        Route("agreement-plot", RESULTS, ["severity"]),
        Route("api-agreement", RESULTS),
        Route("second-reader", RESULTS),
        Route("second-reader", "lead", method="post", data={"check_percent": 20}),
        Route("api-second-reader", RESULTS),
        Route("api-second-reader", "lead", method="patch", data={"check_percent": 30}),
    ]
