"""Agreement mathematics, free of Django.

Its modules load NumPy and SciPy, so web code imports them inside the function that needs them.
`shapes`, `tables`, `wording`, `svg` and `plots` use the standard library alone.
"""
