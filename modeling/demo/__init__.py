"""The demo: two synthetic studies, part-way through their work."""
