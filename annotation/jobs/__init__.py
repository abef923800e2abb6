"""Background work. A job is a database row; Celery carries word of it to a worker."""
