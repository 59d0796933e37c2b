"""Options that several commands share."""

import argparse

ASSIGNMENT_HELP = "a built-in name, an assignment.yaml, or the folder that holds one"


def _names(text: str) -> list[str]:
    if names := [name.strip() for name in text.split(",") if name.strip()]:
        return names
    raise argparse.ArgumentTypeError("give at least one name")


def add_trust(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--trust",
        dest="isolation",
        action="store_const",
        const="none",
        default="auto",
        help="run the code without the sandbox's walls; only for code that you trust",
    )


def add_grading_options(parser: argparse.ArgumentParser, assignment_required: bool = False) -> None:
    """Sets `assignment`, `only` (a list or None) and `isolation`."""
    parser.add_argument(
        "-a",
        "--assignment",
        required=assignment_required,
        default="coding",
        help=ASSIGNMENT_HELP + " (default: coding)" * (not assignment_required),
    )
    parser.add_argument(
        "--only", type=_names, metavar="NAME,NAME", help="grade just these functions or parts"
    )
    add_trust(parser)
