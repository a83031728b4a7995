"""The commands, a module for each topic. Each imports what it needs, so ``--help`` is quick."""

import typer


def option(metavar: str, text: str) -> typer.models.OptionInfo:
    """Declare an option whose help gives its default in words."""
    declared: typer.models.OptionInfo = typer.Option(metavar=metavar, help=text, show_default=False)
    return declared
