"""Fetch reviews from a system that has no export of them."""

import click


@click.group()
def pull() -> None:
    """Fetch reviews from another system."""
