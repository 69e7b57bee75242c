import logging
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor
from contextlib import contextmanager
from pathlib import Path

import click

from astragal.base.errors import InputError, shortened
from astragal.base.sweep import all_cores
from astragal.cli import common
from astragal.cli.countdown import effort_option
from astragal.paper.atlas import atlas


@click.command("atlas")
@click.option("--max-die", type=click.IntRange(2), default=12, show_default=True)
@click.option("--max-size", type=click.IntRange(1), help="The most dice in a set.")
@click.option("--out", type=common.FILE, required=True, help="A JSON Lines file; an unfinished one is resumed.")
@effort_option
@click.option("--workers", type=click.IntRange(1, 1024), help="How many processes.  [default: one for each core]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@common.json_option
def command(
    max_die: int,
    max_size: int | None,
    out: Path,
    effort: int,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Find, prove and verify the countdown limit of every set of dice.

    \b
    Example:
      astragal atlas --max-die 12 --out atlas.jsonl
    """
    try:
        with _cluster(scheduler) if scheduler else all_cores(workers) as executor:
            kinds = atlas(out, max_die, max_size, effort, executor)
    except (BrokenExecutor, CancelledError):
        raise InputError(f"the workers were lost; run this again to resume {out}") from None
    total = sum(kinds.values())
    exact = total - kinds["no period found"]
    if as_json:
        common.say_json({"sets": total, "exact": exact, "kinds": kinds})
    else:
        counts = ", ".join(f"{n:,} {kind}" for kind, n in kinds.items())
        common.say(f"{total:,} sets, {exact:,} exact and verified: {counts}")


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask: install Astragal with its 'dask' extra") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"--scheduler {address}: {shortened(str(error), 200)}") from None
    with client:
        yield client.get_executor(pure=False)
