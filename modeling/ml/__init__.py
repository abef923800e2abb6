"""Text classifiers with exact explanations. A plain library: no Django and no database.

`data`, `errors`, `presets`, `results`, `rules`, `scoring`, `settings` and `tokens` import neither torch,
gensim nor scikit-learn, so a web process may use them.
"""
