"""Training a new version of a study's model, when asked or as labels arrive, and its word vectors.

Other topics call `services` and `embeddings`. The learning itself is in `modeling.ml`.
"""
