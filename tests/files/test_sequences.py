import pytest

from astragal import InputError, read_sequence


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("\ufeff# A000045\r\n\r\n3 2\r\n4\t3\r\n5 -5 # odd\r\n6 8\r\n", 3), ("2, 3, -5,\n8, ...\n", 0),
        ("[2,3,−5,8]", 0), ("2\n3\n-5\n8", 0),
        ("Title\n\nn;a(n)\n-1;2\n0;3\n1;-5\n2;8\n", -1), ("1,2\n2,3\n3,-5\n4,8", 1),
        ('{"start": 0, "coefficients": ["2", 3, "-5", 8]}', 0),
    ],
)  # fmt: skip
def test_files(tmp_path, text, start):
    (tmp_path / "b").write_bytes(text.encode())
    assert read_sequence(tmp_path / "b")[start:] == [2, 3, -5, 8]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("0 1\n1 1\n\n3 2\n", "line 4: the index is 3"),
        ("n,c\n0,1\n1,1.2E+15\n", "line 3.*spreadsheet"),
        ("1, 2,, 3", "line 1"),
        ("a,b,c\n1,2,3", "choose"),
        ("# x", "no coeff"),
    ],
)
def test_faulty_files(tmp_path, text, words):
    (tmp_path / "b").write_text(text)
    with pytest.raises(InputError, match=words):
        read_sequence(tmp_path / "b")


@pytest.mark.parametrize("form", ["list", "bfile", "csv", "json"])
def test_what_is_written_reads_back(astragal, tmp_path, form):
    (tmp_path / "b").write_text(astragal("series", "1/(1 + 10^900*q)", "--terms", 7, "--format", form).out)
    assert read_sequence(tmp_path / "b")[:] == [(-(10**900)) ** n for n in range(7)]
