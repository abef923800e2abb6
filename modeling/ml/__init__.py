"""Text classifiers with exact explanations. A plain library: no Django and no database.

`context`, `data`, `errors`, `presets`, `results`, `rulebook`, `rules`, `scoring`, `settings`, `tokens` and
`untrained` import neither torch, gensim nor scikit-learn, so a web process may use them.
"""
