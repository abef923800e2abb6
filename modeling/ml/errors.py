class ModelError(Exception):
    """An error for the user. Its message is a sentence, and never quotes a report."""
