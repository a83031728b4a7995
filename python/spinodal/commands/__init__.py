"""The commands, a module for each topic. Each imports what it needs, so ``--help`` is quick."""

from typing import Annotated

import typer

CompleteEvents = Annotated[
    bool, typer.Option("--complete-events", help="Take a cut file's complete events.")
]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Any key that 'spinodal settings' lists."),
]


def option(metavar: str, text: str) -> typer.models.OptionInfo:
    """Declare an option whose help gives its default in words."""
    declared: typer.models.OptionInfo = typer.Option(metavar=metavar, help=text, show_default=False)
    return declared


Workers = Annotated[int | None, option("W", "Cores to use. By default, all.")]


def assigned(assignments: list[str] | None) -> dict[str, object]:
    """Read the settings that ``--set`` gave."""
    from spinodal.settings import parse_value

    settings = {}
    for assignment in assignments or []:
        key, equals, text = assignment.partition("=")
        if not equals:
            raise ValueError(f"--set {assignment} is not of the form KEY=VALUE")
        settings[key.strip()] = parse_value(text)
    return settings
