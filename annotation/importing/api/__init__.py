"""The REST routes that import: `files` takes uploads, and `reports` takes JSON."""
