"""Rules that suggest labels before there are any: a scheme's phrases, and a built-in scheme's starter rules.

The listener calls `services`. The matching itself is in `modeling.ml.rulebook`.
"""
