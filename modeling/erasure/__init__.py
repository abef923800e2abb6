"""What withdrawing a patient or undoing an import means for models, experiments and cohorts.

The listener calls `patients` and `texts`.
"""
