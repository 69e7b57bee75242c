"""The command line: one thin file for each command."""

import gc
import io
import sys
import warnings
from importlib import import_module
from typing import NoReturn

import click

import astragal
from astragal.base.errors import AstragalError, suggestion
from astragal.cli.common import exit_code
from astragal.cli.progress import showing_progress

_COMMANDS = {
    "eval": "Print one value and its standing.",
    "build": "Write a spec's tables, macros and figures.",
    "check": "Judge a manuscript as it is written, or a file of claims.",
    "identify": "Look for a closed form of a decimal or an expression.",
    "series": "Print the coefficients of a series.",
    "explore": "Look for structure in a series.",
    "countdown": "Report on countdown: best play, the limit and the period.",
    "branching": "Report on branching dice.",
    "daleks": "Report on the Doctor's chances against the Daleks.",
    "battle": "Report on a battle with the dice of Risk.",
    "prove": "Write a certificate.",
    "verify": "Check certificates.",
    "atlas": "Find, prove and verify the countdown limits of many sets of dice.",
    "init": "Write a small working paper.",
    "doc": "List the vocabulary, or explain one name.",
    "serve": "Open a page in the browser.",
}


class _Commands(click.Group):
    """Imports only the command that runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in _COMMANDS:
            raise click.UsageError(f"no such command '{cmd_name}'{suggestion(cmd_name, _COMMANDS)}", ctx)
        return import_module(f"astragal.cli.{cmd_name}").command


@click.group(cls=_Commands, invoke_without_command=True)
@click.version_option(astragal.__version__, message="astragal %(version)s")
@click.pass_context
def cli(ctx: click.Context) -> None:
    """The exact mathematics of games of chance. Every number states its standing.

    \b
    Examples:
      astragal eval 'Countdown(2, 4).limit()'
      astragal eval 'Daleks.best_density()' --digits 50
      astragal series 'Daleks.series()' --terms 20
      astragal build tables/paper.toml --out tables
      astragal doc Battle
      astragal serve

    Exit codes: 0 done; 1 a claim fails, a certificate is invalid or a table is stale; 2 bad input; 3 undecided.
    """
    if ctx.invoked_subcommand is None:
        click.echo(ctx.get_help())


def run(arguments: list[str]) -> int:
    try:
        with showing_progress():
            return cli.main(arguments, "astragal", standalone_mode=False) or 0
    except click.ClickException as error:
        return _fail(error.format_message(), 2)
    except AstragalError as error:
        return _fail(str(error), exit_code(error))
    except MemoryError:
        return _fail("out of memory", 2)
    except (click.Abort, KeyboardInterrupt):
        return _fail("interrupted", 130)


def _fail(message: str, code: int) -> int:
    click.echo(f"astragal: {' '.join(message.split())}", err=True)
    return code


def main() -> NoReturn:
    gc.freeze()  # what is imported lives to the end, and searching it for garbage is a tenth of a short run
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal without Unicode still gets every digit
    warnings.formatwarning = lambda message, *_, **__: f"astragal: warning: {message}\n"
    sys.exit(run(sys.argv[1:]))
