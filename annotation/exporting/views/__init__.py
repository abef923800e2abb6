"""The pages of exports and releases."""
