from importlib.util import find_spec
from pathlib import Path

import click

from astragal.base.errors import InputError
from astragal.base.limits import PAGE_SECONDS
from astragal.cli import common


@click.command("serve")
@click.option("--port", type=click.IntRange(0, 65535), help="0 takes any free one.  [default: 8246, if it is free]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--plugin", "plugins", type=common.FILE, multiple=True, help=common.PLUGIN_HELP)
@click.option(
    "--timeout",
    type=click.IntRange(1, 10**6),
    default=PAGE_SECONDS.most,
    show_default=True,
    help="Seconds for one answer.",
)
def command(port: int | None, no_browser: bool, plugins: tuple[Path, ...], timeout: int) -> None:
    """Open a page in the browser, to ask questions, work out the games and check a paper.

    \b
    Examples:
      astragal serve
      astragal serve --port 8000 --no-browser --plugin games.py
    """
    if not (find_spec("flask") and find_spec("waitress")):
        raise InputError("the page needs an extra: pip install 'astragal[web]'")
    import threading
    import webbrowser

    from astragal.web.server import serve

    def announce(address: str) -> None:
        common.say(f"Astragal is at {address} (Ctrl-C stops it)")
        if not no_browser:  # a browser in the terminal would not return
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    serve(port, plugins, timeout, announce)
