import pytest

from astragal import InputError
from astragal.files.text import read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", ["Gödel, 5 €\n", "plain\n", ""])
def test_the_usual_encodings(tmp_path, encoding, text):
    (tmp_path / "t").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_text(tmp_path / "t") == text


@pytest.mark.parametrize("encoding", ["mac-roman", "cp850", "utf-16-le"])
def test_no_other_encoding_is_guessed(tmp_path, encoding):
    (tmp_path / "t").write_bytes("Garçon Hélène Müller".encode(encoding))
    with pytest.raises(InputError, match="save it as UTF-8"):
        read_text(tmp_path / "t")
