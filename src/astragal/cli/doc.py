from typing import Any

import click

from astragal.cli import common
from astragal.language.vocabulary import VOCABULARY, documentation, entries, look_up, signature


@click.command("doc")
@click.argument("name", required=False)
@common.json_option
@common.plugin_option
def command(name: str | None, as_json: bool, names: dict[str, Any]) -> None:
    """List the vocabulary, or explain one name.

    \b
    Examples:
      astragal doc
      astragal doc Countdown.limit
    """
    known = VOCABULARY | names
    shown = {name: look_up(name, known)} if name else {}
    shown |= {n: value for n, value in entries(known) if not name or n.startswith(f"{name}.")}
    docs = {n: (signature(n, value), documentation(value)) for n, value in shown.items()}
    if as_json:
        common.say_json({"names": [{"name": n, "signature": call, "doc": doc} for n, (call, doc) in docs.items()]})
        return
    lines = ["\n\n".join(docs.pop(name)) + "\n"] if name else []
    lines += [f"{n:<32} {doc.partition(chr(10))[0]}" for n, (_, doc) in docs.items()]
    common.say("\n".join(lines).rstrip())
