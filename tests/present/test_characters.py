import subprocess
import sys
import unicodedata
from contextlib import suppress

import pytest

from astragal import InputError
from astragal.present.markup import to_latex


def printable():
    for c in map(chr, range(0xA0, min(sys.maxunicode, 0x1_0000))):
        with suppress(InputError):
            if unicodedata.normalize("NFC", c) == c and not c.isspace():
                to_latex(c)
                yield c


def test_every_character_that_is_accepted_compiles_without_a_package(pdflatex):
    characters = list(printable())
    assert len(characters) > 600
    log = pdflatex(body="\n\n".join(to_latex(f"{c}{c}x $a{c}{c}b$") for c in characters))
    assert "invalid in math mode" not in log
    assert "Missing character" not in log


def test_names_come_out_as_typed(pdflatex, program, tmp_path):
    pdflatex(body=to_latex("Erdős Gödel ρ ≤ x"))
    printed = subprocess.run([program("pdftotext"), tmp_path / "main.pdf", "-"], capture_output=True, text=True).stdout
    assert "Erdős Gödel" in unicodedata.normalize("NFC", printed)


def test_an_ogonek_and_a_comma_below():
    assert to_latex("ș") == r"\textcommabelow{s}"
    assert to_latex("Wałęsa") == r"Wa\l{}{\fontencoding{T1}\selectfont \k{e}}sa"


@pytest.mark.parametrize("c", "中ЖℝĦ\x07")
def test_what_needs_a_package_is_named(c):
    with pytest.raises(InputError, match=f"U\\+{ord(c):04X}"):
        to_latex(c)
