"""The home page, and the pages of a study's overview and set-up."""
