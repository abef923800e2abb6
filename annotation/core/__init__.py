"""What every topic builds on: errors, permissions, the study's lock, encryption, stored counts and bulk
writes.

Any module may be called from anywhere. `hooks` is how `annotation` tells `modeling` of a change.
"""
