"""Agreement between readers: loads a study's answers for `annotation.stats`, and shows the results.

Other topics call `queries.agreement`.
"""
