"""The command line. What the commands need is imported lazily, so that `--help` is instant."""

import sys
from collections.abc import Sequence

import typer

from fashion_demo.cli import models, pilot, styling, wardrobes
from fashion_demo.errors import FashionDemoError

app = typer.Typer(
    help="Score outfits, fill in their blanks and caption dresses. With no command, serve the page.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(pilot.serve)
app.command()(styling.score)
app.command()(styling.pieces)
app.command()(styling.fitb)
app.command()(styling.caption)
app.command()(wardrobes.looks)
app.command()(wardrobes.capsule)
app.command()(wardrobes.gaps)
app.command("import")(models.import_)
app.command()(models.train)
app.command()(models.evaluate)
app.command()(pilot.feedback)
app.command()(pilot.adapt)
app.command()(pilot.publish)


def main(arguments: Sequence[str] | None = None) -> None:
    given = list(sys.argv[1:] if arguments is None else arguments)
    if not given or (given[0].startswith("-") and given[0] != "--help"):
        given.insert(0, "serve")
    try:
        sys.exit(app(given, prog_name="fashion-demo", standalone_mode=False))
    except FashionDemoError as error:
        message, status = str(error), 1
    except OSError as error:
        message, status = f"{error.filename or 'A file'} cannot be used: {error.strerror or error}.", 1
    except typer.TyperException as error:
        message, status = error.format_message(), 2
    print(" ".join(message.splitlines()), file=sys.stderr)
    sys.exit(status)
