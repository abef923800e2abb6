"""Studies, reports, readings, adjudication, exports, audit and jobs."""
