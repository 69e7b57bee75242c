"""The examples in the manual."""

import doctest
import re
import runpy
import shlex
import shutil

import pytest
from twins import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_in_the_manual(page, astragal, tmp_path, monkeypatch):
    """A block that starts with `# name.ext` is saved as that file; `pycon` and `console` blocks are run."""
    for folder in ("tables", "examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    text, names, flags = page.read_text(), {}, doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    for kind, block in re.findall(r"^```(\w*)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if file := re.match(r"# (\S+\.\w+)\n", block):
            (tmp_path / file[1]).write_text(block[file.end() :])
        elif kind == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            report = []
            doctest.DocTestRunner(optionflags=flags).run(test, out=report.append, clear_globs=False)
            names = test.globs
            assert not report, "".join(report)
        elif kind == "console":
            for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
                result = astragal(*shlex.split(command, comments=True)[1:])
                assert doctest.OutputChecker().check_output(expected, result.out + result.err, flags), (command, result)
    for link in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / link).exists(), link


def test_the_generated_pages_are_fresh():
    for name, text in runpy.run_path(ROOT / "docs/generate.py")["pages"]().items():
        assert (ROOT / "docs" / name).read_text() == text, "run `make docs`"


def test_the_notebook_runs():
    import nbclient
    import nbformat

    notebook = nbclient.NotebookClient(nbformat.read(ROOT / "examples/tour.ipynb", 4), timeout=120).execute()
    shown = [output["data"] for cell in notebook.cells for output in cell.get("outputs", []) if "data" in output]
    assert shown[0]["text/latex"] == r"$\frac{512}{891}$"
    assert "<table>" in shown[4]["text/html"]


def test_the_lyapunov_example():
    exponent = runpy.run_path(ROOT / "examples/lyapunov.py")["exponent"]
    assert exponent([5, 7], 30_000) == pytest.approx(0.02, abs=0.004)
    assert abs(exponent([6, 7], 30_000)) < 0.001
