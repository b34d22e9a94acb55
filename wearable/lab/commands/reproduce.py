"""`wearable lab reproduce`"""

import warnings
from pathlib import Path

import click
from sklearn.exceptions import ConvergenceWarning

from wearable.cli.output import json_option, show, show_json
from wearable.lab.papers.reproduction import RECOGNITION, reproduce


@click.command()
@click.option(
    "--data",
    required=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The face data folder, or any folder with one subfolder a person.",
)
@click.option("--paper", type=click.IntRange(0, 4), help="Run only this paper's experiments.")
@json_option
def command(data: Path, paper: int | None, as_json: bool) -> None:
    """Run the five papers' experiments, seeded. Each line starts with the paper's number."""
    warnings.simplefilter("ignore", ConvergenceWarning)  # training has a fixed budget of steps
    for result in reproduce(data, list(RECOGNITION) if paper is None else [paper]):
        if as_json:
            show_json(**result.fields())
        else:
            show(result.words())
