"""The filter of reports, as a command's options."""

import argparse

from annotation.search.filters import OPTIONS


def add_filter_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("only the reports")
    for option in OPTIONS:
        group.add_argument(
            f"--{option.name.replace('_', '-')}",
            action="append" if option.repeats else "store",
            metavar=option.value,
            help=option.help + "; may be repeated" * option.repeats,
        )
