"""Language models as pre-annotators: endpoints, versions of a prompt, and the runs that send reports.

Other topics may call `queries`, and `runs.keep_ahead_of_readers`.
"""
