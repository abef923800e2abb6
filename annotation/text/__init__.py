"""Rules about report text. Nothing here imports Django."""
