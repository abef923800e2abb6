"""The studies of Shin et al. 2017 and Obeid et al. 2019, rerun on any corpus.

`plan` lists an experiment's cells, `cells.run_cell` runs any one of them anywhere, and `tables.combine` turns
their results into tables and plots. Cells and results are JSON, and hold no text, id or fitted model.
"""
