"""The `fixmine` program, and the one place where errors become messages and exit codes."""

import sys
from typing import Annotated

import typer

import fixmine
from fixmine.cli import build, demo, export, show
from fixmine.cli.output import tell

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (build.build, show.show, export.export, demo.demo):
    app.command()(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"fixmine {fixmine.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Turn published vulnerabilities into datasets of vulnerable and fixed functions.

    Start with `fixmine demo`.
    """


def main() -> None:
    try:
        app(prog_name="fixmine")
    except (fixmine.FixmineError, OSError) as error:
        tell(f"Error: {error}")
        sys.exit(2 if isinstance(error, fixmine.UsageError) else 1)
