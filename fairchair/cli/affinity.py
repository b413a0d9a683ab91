"""The command that scores papers against referees' publications."""

from pathlib import Path
from typing import Any

import click

from fairchair.cli import output
from fairchair.cli.reading import encoding_option, report
from fairchair.core import affinity as affinities
from fairchair.core.errors import InputError
from fairchair.formats.containers.limits import content_of
from fairchair.formats.listings import ListHints

_FILE = click.Path(path_type=Path)


@click.command()
@click.argument("papers", type=_FILE)
@click.argument("profiles", type=_FILE)
@click.option("--method", type=click.Choice(affinities.METHODS), default="words", show_default=True)
@click.option(
    "--top",
    metavar="N|all",
    default=str(affinities.DEFAULT_TOP),
    show_default=True,
    help="Keep the best N for each referee, and for each paper.",
)
@click.option("--model", type=_FILE, metavar="FOLDER", help="Read the model for `meaning` here.")
@encoding_option
@click.option("--format", "form", type=click.Choice(output.FORMS), default="csv", show_default=True)
def affinity(
    papers: Path,
    profiles: Path,
    method: str,
    top: str,
    model: Path | None,
    form: str,
    encoding: str | None = None,
) -> None:
    """Score PAPERS against referees' publications, for `fairchair assign`.

    PAPERS is a table of paper, title and abstract. PROFILES is one of referee, title and abstract,
    or a zip of BibTeX files and PDFs that are named after their referees' addresses.
    """
    from fairchair.formats.papers import examine_papers  # pypdf is slow to load
    from fairchair.formats.publications import examine_publications

    if model and method != "meaning":
        raise InputError("A model is used only with --method meaning.", option="model")
    hints = ListHints(encoding=encoding or "")
    listed = examine_papers([(papers.name, content_of(papers))], hints=hints)
    published = examine_publications([(profiles.name, content_of(profiles))], hints)
    for listing in (listed, published):
        report(listing.notes, listing.uses, listing.skipped)
    if not all(paper.identifier for paper in listed.entries):
        raise InputError("It needs a column “paper”, with each one’s number.", source=papers.name)
    texts = ({"document": p.identifier, "title": "", **p.fields} for p in listed.entries)
    most: Any = None if top == "all" else top
    found = affinities.affinity(
        texts, (each._asdict() for each in published.entries), method, most, model=model
    )
    output.show_affinities(found, form)
