"""The pages of a study's de-identification."""
