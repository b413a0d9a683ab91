"""The commands that run an installation. Django loads only once one of them is called."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fairchair.core.errors import InputError
from fairchair.core.wording import counted, listed
from fairchair.site import environment, startup

if TYPE_CHECKING:
    from conference.models import User


class _SiteCommand(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        from django.db import Error

        try:
            return super().invoke(ctx)
        except Error as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"Cannot use the database: {cause}") from None


_data = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="FAIRCHAIR_DATA",
    help="The folder for the database, PDFs and secret key.  [default: in your home folder]",
)
_admin = click.option("--admin", is_flag=True, help="Let the account create conferences.")
_port = click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)


@click.command(cls=_SiteCommand)
@_data
@_port
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--no-backup", is_flag=True, help="Migrate without backing up first.")
def serve(data: Path | None, port: int, host: str, no_backup: bool) -> None:
    """Run the web server and, unless REDIS_URL is set, its worker."""
    startup.open_site(data, back_up=not no_backup)
    from conference.services import access
    from fairchair.site.server import Server

    server = Server(host, port)
    click.echo(f"fairchair is running at {server.url}/ (Ctrl+C stops it).")
    if path := access.setup_link():
        click.echo(f"Make the first account with this one-time link:\n  {server.url}{path}")
    server.run()


@click.command(cls=_SiteCommand)
@_data
@_port
def demo(data: Path | None, port: int) -> None:
    """Run fairchair with an invented conference to explore."""
    startup.open_site(data or environment.default_data_folder() / "demo")
    from fairchair.site.demo import prepare_demo
    from fairchair.site.server import Server

    server = Server("127.0.0.1", port)
    links = prepare_demo()
    click.echo(f"The fairchair demo is running at {server.url}/ (Ctrl+C stops it).")
    for role, path in links.items():
        click.echo(f"Sign in as the {role}:\n  {server.url}{path}")
    server.run()


@click.command(cls=_SiteCommand)
@_data
@click.option(
    "--lane",
    "lanes",
    type=click.Choice(["work", "mail"]),
    multiple=True,
    default=["work", "mail"],
    help="Take only rankings and long work, or only mail.  [default: both]",
)
def worker(data: Path | None, lanes: tuple[str, ...]) -> None:
    """Run a Celery worker on Redis, for a site that has REDIS_URL set."""
    if not os.environ.get("REDIS_URL"):
        raise click.UsageError("Set REDIS_URL. Without Redis, `serve` runs a worker of its own.")
    startup.open_site(data, migrate=False)
    from fairchair.site.worker import run_alone

    run_alone(lanes)


@click.command(cls=_SiteCommand)
@click.argument("email")
@_data
@_admin
@click.option("--read-only", is_flag=True, help="The token can read, and change nothing.")
@click.option("--days", default=90, show_default=True, help="When the token expires.")
def token(email: str, data: Path | None, admin: bool, read_only: bool, days: int) -> None:
    """Print a new API token, making the account if needed."""
    startup.open_site(data)
    from django.db import transaction

    from conference.services import tokens

    with transaction.atomic():
        user = _account(email, admin=admin)
        _, secret = tokens.issue(user, name="Command line", read_only=read_only, days=days)
    click.echo(secret)


@click.command(cls=_SiteCommand)
@click.argument("email")
@_data
@_port
@_admin
def link(email: str, data: Path | None, port: int, admin: bool) -> None:
    """Print a one-time sign-in link, making the account if needed."""
    startup.open_site(data)
    from conference.services import access

    path = access.sign_in_link(_account(email, admin=admin, vouch=True))
    click.echo(f"{environment.public_url() or f'http://127.0.0.1:{port}'}{path}")


@click.command(cls=_SiteCommand)
@click.argument("email")
@_data
def reset_two_factor(email: str, data: Path | None) -> None:
    """Turn off the two-factor codes of someone who has lost them. This is logged."""
    startup.open_site(data)
    from conference.services import recovery

    user = recovery.reset_two_factor(email)
    click.echo(f"{user.email} can now sign in without a code.", err=True)


def _account(email: str, *, admin: bool, vouch: bool = False) -> "User":
    """Find or make an account, and say so if it is one that anyone may have made."""
    from conference.rules import identity
    from conference.services import accounts

    before = identity.account_for(email.strip())
    user = accounts.ensure_account(email, admin=admin, vouch=vouch)
    if before and not before.email_is_proved:
        outcome = (
            "Its password, sessions, tokens, two-factor codes and other ways in have now ended."
            if user.email_is_proved
            else "Anyone may have made it. `fairchair link` hands it to the address's owner."
        )
        click.echo(
            f"The account of {user.email} had not confirmed its address. {outcome}", err=True
        )
    return user


@click.command(cls=_SiteCommand)
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@_data
def backup(file: Path, data: Path | None) -> None:
    """Copy the whole site, PDFs included, into a new FILE. The site can keep running."""
    startup.open_site(data, migrate=False)
    from fairchair.site.backup import back_up

    _report(f"Backed up to {file}", back_up(file))


@click.command(cls=_SiteCommand)
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@_data
def restore(file: Path, data: Path | None) -> None:
    """Check a backup, and load it into an empty site on either database."""
    startup.open_site(data, migrate=False)
    from fairchair.site import backup, upgrade

    with upgrade.alone():
        manifest = backup.restore(file)
    _report(f"Restored the site as of {manifest['created_at'][:16]} UTC", manifest)


@click.command(cls=_SiteCommand)
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("email")
@_data
@click.option("--slug", default="", help="The short name for links.  [default: as before]")
@_admin
def import_conference(file: Path, email: str, data: Path | None, slug: str, admin: bool) -> None:
    """Import a conference's export, even one too large to upload, with EMAIL as its chair."""
    startup.open_site(data)
    from django.core.files import File

    from fairchair.site import transfer

    user = _account(email, admin=admin)
    if not user.may_create_conferences:
        raise InputError(f"{email} may not create conferences. Add --admin to allow it.")
    with file.open("rb") as content:
        chair = transfer.restore(user, File(content), slug, any_size=True)
    click.echo(f"Imported {chair.conference}, at {chair.conference.get_absolute_url()}", err=True)


@click.command(cls=_SiteCommand)
@_data
def verify(data: Path | None) -> None:
    """Check every conference for what must always hold. Each breach is named, with its remedy."""
    startup.open_site(data, migrate=False)
    from conference.models import Conference
    from conference.services.moving_in import unopened
    from fairchair.site import upgrade
    from scoring.reads.invariants import breaches

    if not upgrade.has_begun():
        raise InputError("There is no site here. Check --data and DATABASE_URL.")
    upgrade.migrate()
    conferences, count = Conference.objects.exclude(pk__in=unopened()).order_by("slug"), 0
    for conference in conferences:
        for breach in breaches(conference):
            click.echo(f"{conference.slug}: {breach.fault}\n  Remedy: {breach.remedy}")
            count += 1
    outcome = (
        f"{counted(count, 'breach', 'breaches')} in {counted(len(conferences), 'conference')}."
    )
    if count:
        raise click.ClickException(outcome)
    click.echo(outcome, err=True)


def _report(done: str, manifest: dict[str, Any]) -> None:
    kinds = {"conference": "conference", "document": "paper", "review": "review"}
    rows = {name: table["rows"] for name, table in manifest["tables"].items()}
    counts = [counted(rows.get(f"conference_{table}", 0), word) for table, word in kinds.items()]
    click.echo(f"{done}: {', '.join(counts)}, {counted(len(manifest['files']), 'file')}.", err=True)
    if lost := manifest["lost_files"]:
        raise click.ClickException(
            f"The backup lacks {counted(len(lost), 'PDF')} that the site's storage did not have: "
            f"{listed(lost, 3)}. Were --data and S3_BUCKET as the site has them?"
        )
