"""What the topics of `modeling` share: labelled examples, kinds of job, stored files and plots.

Any module may be called from anywhere in `modeling`.
"""
