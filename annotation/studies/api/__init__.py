"""The REST routes of studies, their guidelines and their members."""
