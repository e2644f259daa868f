"""The expected values are those of real 0.12, 1.0 and 1.1."""

import pytest

import tf1compat.v1 as tf
from tf1compat.versions import emulating


@pytest.mark.parametrize(("version", "content"), [("0.12", b"a\n"), ("1.0", b"a\n"), ("1.1", "a\n")])
def test_read_gave_bytes_until_1_0(tmp_path, version, content):
    (tmp_path / "text").write_bytes(b"a\n")
    with emulating(version), tf.gfile.GFile(str(tmp_path / "text")) as file:
        assert file.read() == content


def test_an_image_opened_as_text_is_read_as_on_python_2(tmp_path):
    (tmp_path / "image").write_bytes(b"\xff\xd8\r\n")
    with tf.gfile.FastGFile(str(tmp_path / "image"), "r") as file:
        assert file.read() == b"\xff\xd8\r\n"
