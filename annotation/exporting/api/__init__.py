"""The REST routes of exports and releases."""
