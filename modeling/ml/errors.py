class ModelError(Exception):
    """A refusal. Its message is a sentence for the user and never quotes a report."""
