"""Scripts that make the files in deid/data. Nothing here runs while text is de-identified."""
