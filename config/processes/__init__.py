"""The processes behind `serve`, `worker` and `demo`: starting them, and keeping them alive."""
