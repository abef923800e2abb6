"""One writer per file format, each turning rows into a stream of bytes. No Django."""
