"""Background work. A job is a database row, and Celery only tells a worker to look at it.

Other topics call `services.enqueue` with one of `kinds`, and their handlers take a `running.JobRun`. `pacing`
keeps bulk work from holding up readers, and `study_wide` takes a change to every report.
"""
