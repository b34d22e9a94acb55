"""`wearable lab hidden`"""

from pathlib import Path

import click

from wearable.cli.output import json_option, show, show_json
from wearable.home import Home
from wearable.lab.papers import hidden
from wearable.vision.builtin import BuiltinRecognizer
from wearable.vision.learned.recognizer import LearnedRecognizer


@click.command()
@click.option("--data", required=True, type=click.Path(exists=True, file_okay=False, path_type=Path), help="The face data folder.")
@click.option("--training", is_flag=True, help="Use training people, as any tuning must.")
@json_option
def command(data: Path, training: bool, as_json: bool) -> None:
    """Paint masks, hands and screens over faces, and try the papers' remedies on them."""
    learned = LearnedRecognizer(Home.default().models)
    for recognizer in learned, BuiltinRecognizer():
        for photos in hidden.photo_sets(data, training):
            for row in hidden.measure(recognizer, learned, *photos):
                if as_json:
                    show_json(**row._asdict())
                else:
                    show(
                        f"{row.recognizer:<9}{row.dataset:<11}{row.cover:<6}{row.method:<11}"
                        f"{row.named:5.1f}% named; {row.wrong} wrong of {row.strangers:,}, at best {row.highest}"
                    )
