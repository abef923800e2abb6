"""The REST routes of a study's de-identification."""
