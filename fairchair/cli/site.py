"""The commands that run an installation. Django loads only once one of them is called."""

import os
from pathlib import Path

import click

from fairchair.site import environment

_data = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="FAIRCHAIR_DATA",
    help="The folder for the database and the secret key.  [default: in your home folder]",
)
_port = click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)


@click.command()
@_data
@_port
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
def serve(data: Path | None, port: int, host: str) -> None:
    """Run the web server and its worker."""
    environment.open_site(data)
    from conference.services import access
    from fairchair.site.server import Server

    server = Server(host, port)
    click.echo(f"fairchair is running at {server.url}/ (Ctrl+C stops it).")
    if path := access.setup_link():
        click.echo(f"Make the first account with this one-time link:\n  {server.url}{path}")
    server.run()


@click.command()
@_data
@_port
def demo(data: Path | None, port: int) -> None:
    """Run fairchair with an invented conference to explore."""
    environment.open_site(data or environment.default_data_folder() / "demo")
    from fairchair.site.demo import prepare_demo
    from fairchair.site.server import Server

    server = Server("127.0.0.1", port)
    links = prepare_demo()
    click.echo(f"The fairchair demo is running at {server.url}/ (Ctrl+C stops it).")
    for role, path in links.items():
        click.echo(f"Sign in as the {role}:\n  {server.url}{path}")
    server.run()


@click.command()
@_data
@click.option(
    "--lane",
    "lanes",
    type=click.Choice(["work", "mail"]),
    multiple=True,
    default=["work", "mail"],
    help="Take only rankings and imports, or only mail.  [default: both]",
)
def worker(data: Path | None, lanes: tuple[str, ...]) -> None:
    """Run a Celery worker on Redis, for a site that has REDIS_URL set."""
    if not os.environ.get("REDIS_URL"):
        raise click.UsageError("Set REDIS_URL. Without Redis, `serve` runs a worker of its own.")
    environment.open_site(data, migrate=False)
    from fairchair.site.worker import work

    work(lanes)


@click.command()
@click.argument("email")
@_data
@click.option("--admin", is_flag=True, help="Let the account create conferences.")
@click.option("--read-only", is_flag=True, help="The token can read, and change nothing.")
@click.option("--days", default=90, show_default=True, help="When the token expires.")
def token(email: str, data: Path | None, admin: bool, read_only: bool, days: int) -> None:
    """Print a new API token, making the account if needed."""
    environment.open_site(data)
    from django.db import transaction

    from conference.services import accounts, tokens

    with transaction.atomic():
        user = accounts.ensure_account(email, admin=admin)
        _, secret = tokens.issue(user, name="Command line", read_only=read_only, days=days)
    click.echo(secret)


@click.command()
@click.argument("email")
@_data
@_port
@click.option("--admin", is_flag=True, help="Let the account create conferences.")
def link(email: str, data: Path | None, port: int, admin: bool) -> None:
    """Print a one-time sign-in link, making the account if needed."""
    environment.open_site(data)
    from conference.services import access, accounts

    path = access.sign_in_link(accounts.ensure_account(email, admin=admin))
    click.echo(f"{environment.public_url() or f'http://127.0.0.1:{port}'}{path}")
