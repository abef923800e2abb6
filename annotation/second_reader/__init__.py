"""A model as the second reader: opting in, the readings that it saved, and the errors that checks found.

Other topics call `queries`. The comparison itself is part of a submit, in `reading.model_readings`.
"""
