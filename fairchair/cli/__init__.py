"""The `fairchair` command."""

import os
import sys
from typing import Any

import click

import fairchair
from fairchair.cli import methods, site
from fairchair.cli.affinity import affinity
from fairchair.cli.assign import assign
from fairchair.cli.pull import pull
from fairchair.cli.reading import convert
from fairchair.core.errors import InputError


class BadInput(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise BadInput(str(error)) from None
        except BrokenPipeError:
            # The reader, such as `head`, has what it wanted. Keep the final flush quiet too.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return None


@click.group(
    cls=Commands,
    commands=[
        site.serve,
        site.demo,
        site.worker,
        site.token,
        site.link,
        site.reset_two_factor,
        site.verify,
        site.backup,
        site.restore,
        site.import_conference,
        methods.rank,
        methods.plan,
        methods.triage,
        methods.evaluate,
        assign,
        affinity,
        convert,
        pull,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(fairchair.__version__, prog_name="fairchair")
def main() -> None:
    """Rank reviewed papers by their referees' scores, expertise and leniency."""
