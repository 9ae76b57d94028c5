"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Dataset = Annotated[Path, typer.Argument(metavar="DATASET", help="The dataset file.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Jobs = Annotated[int | None, typer.Option("-j", "--jobs", metavar="N", help="Worker processes. [default: all cores]")]
Offline = Annotated[bool, typer.Option("--offline", help="Use no network at all.")]
Clones = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Clones, as DIR/HOST/OWNER/NAME. [default: $FIXMINE_CLONES, or the user's cache]"),
]
