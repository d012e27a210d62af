"""The command line: one module a command, and one error boundary.

Only the command that is called is loaded, and it imports its workflow when it runs, so that each waits
only for what it uses.
"""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from tilecurate import __version__
from tilecurate.errors import InputError
from tilecurate.text.display import inert

COMMANDS = ("triage", "review", "audit", "lock", "recheck", "verify", "regrade")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"tilecurate {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Find out why an eval scenario shows no lift, and get the fix as a git branch."""


def build_app(commands: Sequence[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        name="tilecurate",
        callback=_options,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in commands:
        app.command()(getattr(import_module(f"{__name__}.{name}"), name))
    return app


def main() -> None:
    # Nearly everything that is read lives until the end, so looking for garbage often only costs time.
    gc.set_threshold(500_000)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    try:
        build_app([name for name in COMMANDS if [name] == sys.argv[1:2]] or COMMANDS)(prog_name="tilecurate")
    except BrokenPipeError:
        os._exit(141)
    except (InputError, OSError) as error:
        print(f"error: {inert(str(error))}", file=sys.stderr)
        sys.exit(2)
    finally:
        gc.freeze()  # spares the interpreter a last collection on its way out
