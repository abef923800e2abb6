#!/usr/bin/env python
"""The `overread` command, under the name that Django users look for."""

from config.cli import main

if __name__ == "__main__":
    main()
