from fractions import Fraction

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
    ("text", "start", "terms"),
    [
        ("c\n1/2\n1/6\n1\n5\n", 0, [Fraction(1, 2), Fraction(1, 6), 1, 5]),
        ("c\n7\n1,255\n3\n", 0, [7, 1255, 3]),
        ('c\n"1,255"\n3\n', 0, [1255, 3]),
        ("coefficient,n\n5,1\n6,2\n7,3\n", 1, [5, 6, 7]),
        ("coefficient,m\n1,0\n2,1\n3,2\n", 0, [1, 2, 3]),
        ("c,power\n1,0\n2,1\n3,2\n", 0, [1, 2, 3]),
        ("1, 2, 3\n4, 5, 6\n", 0, [1, 2, 3, 4, 5, 6]),
        ("n,c\n1,1/2\n2,1/3\n", 1, [Fraction(1, 2), Fraction(1, 3)]),
        ("1,1/2\n2,1/3\n", 1, [Fraction(1, 2), Fraction(1, 3)]),
        ("from q^-1: 1, 744, 196884\n", -1, [1, 744, 196884]),
        ('{\n  "start": -1,\n  "coefficients": [\n    "1",\n    "744"\n  ]\n}\n', -1, [1, 744]),
    ],
)
def test_no_term_is_lost_split_or_swapped(tmp_path, text, start, terms):
    (tmp_path / "b").write_text(text)
    assert read_sequence(tmp_path / "b")[start:] == terms


def test_a_list_keeps_its_standing(tmp_path):
    (tmp_path / "b").write_text("1, 2, 3\n# assumed, not proved\n")
    assert read_sequence(tmp_path / "b").standing == "assumed"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("7\n1,255\n3\n", "line 2: 1,255 may be one term or several"),
        ("7\n#N/A\n3\n", "line 2: '#N/A' is not"),
        ("c\nNA\n3\n", "line 2: 'NA' is not"),
        ("0 1\n1 1\n\n3 2\n", "line 4: the index is 3"),
        ("n,c\n0,1\n1,1.2E+15\n", "line 3.*spreadsheet"),
        ("1, 2,, 3", "line 1"),
        ("a,b,c\n1,2,3", "choose"),
        ("1,2,3\n2,5,6\n3,7,8", "choose"),
        ("[[0,1],\n[1,1],\n[2,2]]", "list of lists"),
        ("# x", "no coeff"),
        ("n,c\n", "no coeff"),
        ("n;c\n0;1\n1;2,500\n", "line 3: 2,500 may be a decimal or thousands; write"),
        ("n\tc\n0\t2,000\n1\t0,5\n", "line 2: '2[.,]000' is not"),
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


def test_json_keeps_a_modulus(astragal, tmp_path):
    (tmp_path / "b").write_text(astragal("series", "1/euler(1) % 7", "--terms", 7, "--format", "json").out)
    assert (2 * read_sequence(tmp_path / "b"))[:] == [2, 2, 4, 6, 3, 0, 1]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"coefficients": [1, 2,\n]}', "line 2, column 1: this is not JSON"),
        ('{"coeffs": [1], "start": 0}', "needs 'coefficients', and this has coeffs, start"),
        ('{"coefficients": "123"}', "'coefficients' must be a list"),
        ('{"coefficients": {"1": 2}}', "'coefficients' must be a list"),
        ('{"coefficients": [1, true]}', "item 2 of 'coefficients' is true"),
        ('{"coefficients": [[1]]}', "item 1 of 'coefficients' is a list"),
        ('{"coefficients": [1, 2, 0.5]}', "item 3 of 'coefficients': '0.5' is not an integer"),
        ('{"coefficients": [NaN]}', "item 1 of 'coefficients'"),
        ('{"coefficients": [1], "start": null}', "'start' is null"),
        ('{"coefficients": [1], "start": "1/2"}', "'start' must be a whole number"),
        ('{"coefficients": [1], "modulus": 1}', "'modulus' must be"),
        ('{"coefficients": [1], "standing": "guessed"}', "'standing' must be one of"),
        ('{"coefficients": ' + "[" * 100_000, "nested too deeply"),
    ],
    ids=lambda text: text[:45],
)
def test_faulty_json_names_the_place(tmp_path, text, words):
    (tmp_path / "b").write_text(text)
    with pytest.raises(InputError, match=words):
        read_sequence(tmp_path / "b")


@pytest.mark.parametrize("form", ["list", "csv", "json"])
@pytest.mark.parametrize("series", ["1/pochhammer(z*q, q)", "z/q + 1/(1 - z)"])
def test_a_series_in_z_is_refused_by_name(astragal, tmp_path, form, series):
    (tmp_path / "b").write_text(astragal("series", series, "--terms", 3, "--format", form).out)
    with pytest.raises(InputError, match="the coefficients have z in them"):
        read_sequence(tmp_path / "b")
