from typing import Annotated

import typer

import fixmine
from fixmine.cli.options import Dataset, Json
from fixmine.cli.output import say, say_json
from fixmine.cli.summaries import dataset_lines


def show(
    dataset: Dataset,
    identity: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="An advisory or its alias, a commit, or a function.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Summarise a dataset, or show one advisory, commit or function."""
    result = fixmine.show(dataset, identity)
    if as_json:
        say_json(result)
    elif isinstance(result, fixmine.Summary):
        say(*dataset_lines(result))
    else:
        from fixmine.cli.pages import print_page

        print_page(result)
