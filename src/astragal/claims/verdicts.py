"""Verdict: what is said of one claim."""

from dataclasses import dataclass

NO_CLAIM = "no claim"  # the note on a relation in a manuscript that asserts nothing, such as a hypothesis


@dataclass(frozen=True)
class Verdict:
    """The `verdict` on one claim; it is "error" if the claim itself is faulty.

    Where a claim is off, `right` is the right value and `place` the first wrong place. `status` is the exit code that
    this claim asks for: 0 if it passes, 1 if it fails, 2 for an error, and 3 if it is undecided. A `warning` says
    that it passes with less than it expects. In a manuscript, `read` is the expression as it was understood,
    and `latex` the relation itself.
    """

    name: str
    verdict: str
    status: int
    detail: str = ""
    claimed: str | None = None
    right: str | None = None
    place: str | None = None
    expect: str | None = None
    note: str | None = None
    file: str | None = None
    warning: str | None = None
    line: int | None = None
    read: str | None = None
    latex: str | None = None

    def __repr__(self) -> str:
        """The line that `astragal check` prints."""
        line = f"{self.verdict:<10}{self.name}: {self.detail}" if self.detail else f"{self.verdict:<10}{self.name}"
        if self.line is not None:
            read = f"\n    read as: {self.read}" if self.verdict in ("false", "doubtful", "undecided") else ""
            return f"{self.file}:{self.line}: {line}{read}"
        if self.warning:
            return f"{line} [warning: {self.warning}]"
        if self.status and self.expect:
            return f"{line} [FAILS: expected {self.expect}]"
        if self.expect:
            return f"{line} [as expected]" if self.expect == self.verdict else f"{line} [better than {self.expect}]"
        return line
