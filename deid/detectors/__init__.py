"""The detectors. Each reads a Document and yields Finds; deid.engine orders and merges them."""
