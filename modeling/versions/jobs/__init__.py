"""The jobs that use a model: making suggestions, scoring and comparing."""
