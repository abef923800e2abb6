"""The pages that list a study's models, show one, compare two, and make one the second reader."""
