"""The layout, and the examples in the manual."""

import ast
import doctest
import re
import runpy
import shlex
import shutil

import pytest
from twins import ROOT

LAYERS = "base numbers functions analysis series guess games language present files paper claims cli".split()
SOURCE = ROOT / "src/astragal"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_folder_imports_only_those_above_it(layer):
    allowed = [*LAYERS[: LAYERS.index(layer) + 1], "verify"]  # the checker imports nothing
    for path in (SOURCE / layer).rglob("*.py"):
        for parts in imports(path):
            if parts[0] == "astragal" and parts[1:]:
                assert parts[1] in allowed, f"{path} imports {'.'.join(parts)}"
                if parts[1] == "games" and path.parent.parent.name == "games":
                    assert parts[2] in (path.parent.name, "sampling"), f"{path} knows another game"


def test_every_folder_is_a_layer():
    assert {path.parent.name for path in SOURCE.glob("*/__init__.py")} == set(LAYERS)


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
    assert shown[0]["text/latex"] == r"$\frac{512}{891}$" and "<table>" in shown[4]["text/html"]


def test_the_lyapunov_example():
    exponent = runpy.run_path(ROOT / "examples/lyapunov.py")["exponent"]
    assert exponent([5, 7], 30_000) == pytest.approx(0.02, abs=0.004) and abs(exponent([6, 7], 30_000)) < 0.001
