"""A table of what a paper got wrong."""

from collections.abc import Iterable

from astragal.claims.verdicts import NO_CLAIM, Verdict
from astragal.paper.interactive import Table


def errata(verdicts: Iterable[Verdict]) -> Table:
    """A table of the claims that are false, doubtful, or right only within sampling error; and of any too faulty to judge."""
    verdicts = list(verdicts)
    rows = [
        {
            "claim": v.name if v.line is None else f"{v.file}:{v.line}: {v.name}",
            "claimed": v.claimed,
            "verdict": v.verdict,
            "finding": "; ".join(filter(None, [v.detail, v.note])) or None,
        }
        for v in verdicts
        if v.verdict in ("false", "doubtful", "sampling", "error")
    ]
    widths = {"claim": 0.27, "claimed": 0.17, "verdict": 0.1, "finding": 0.3}
    columns = [{"header": key.capitalize(), "value": key, "wrap": width} for key, width in widths.items()]
    if not rows:
        rows = [dict.fromkeys(widths) | {"claim": _nothing_wrong(verdicts)}]
    return Table(name="errata", caption="Errata", rows=rows, columns=columns, long=True, size="footnotesize")


def _nothing_wrong(verdicts: list[Verdict]) -> str:
    if any(v.verdict == "undecided" for v in verdicts):
        return "No claim is found wrong; some are undecided."
    if any(v.verdict == "manual" or (v.verdict == "skipped" and v.note != NO_CLAIM) for v in verdicts):
        return "No claim is found wrong; some were not judged."
    return "No claim is wrong."
