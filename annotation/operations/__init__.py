"""Looking after an installation: its data folder, migrations, backups and keys.

Every command starts with `installation.open_installation`.
"""
