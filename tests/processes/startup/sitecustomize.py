"""With this folder on PYTHONPATH, a real worker learns the tests' kinds of job before it claims any."""

from importlib import import_module

from django.db.backends.signals import connection_created

connection_created.connect(lambda **_: import_module("tests.processes.handlers"), weak=False)
