"""The pages that list a study's models, show one, and compare two."""
