"""The command line's entry point."""

import os
import signal
import sys
import warnings
from typing import Annotated

import typer

import spinodal
from spinodal.commands import analysing, checking, eos, formats, running, studying

app = typer.Typer(
    help="Nuclear collisions with spinodal baryon clumping, from two nuclei to hadrons.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for topic in (running, analysing, studying, formats, eos, checking):
    app.add_typer(topic.app)


def _print_version(wanted: bool) -> None:
    if wanted:
        print("spinodal", spinodal.__version__)
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Declare the options that come before a command."""


def main() -> None:
    """Run a command, and turn what the user can mend into a message without a traceback."""
    # Nothing here multiplies matrices, and idle BLAS threads would take time from the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A batch system ends a job with SIGTERM. As after Ctrl-C, the finished events are then written.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    warnings.showwarning = lambda message, *_: print(f"warning: {message}", file=sys.stderr)
    try:
        app(prog_name="spinodal")
    except (ValueError, OSError, ImportError, RuntimeError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, ValueError) else 1)
