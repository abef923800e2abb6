"""The REST routes of the ethics sheet and of withdrawal."""
