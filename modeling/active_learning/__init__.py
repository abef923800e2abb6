"""Queueing the reports that the model is least sure of, once or as a standing queue.

The listener calls `services.refill_queues`.
"""
