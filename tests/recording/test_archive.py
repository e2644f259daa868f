import gzip
from pathlib import Path

import numpy as np
import pytest

from tf1compat.errors import UsageError
from tf1compat.recording.recorder import archive
from tf1compat.recording.stored_run import Recording

GOOD = (Path(__file__).parent / "recorded" / "mlp-1.15.rec").read_bytes()
SIGNATURE = b"tf1compat recording 1\n"


def written(path, *records):
    with path.open("wb") as file:
        writer = archive.ArchiveWriter(file)
        for values in records:
            writer.write({}, [archive.Entry("feed", str(index), value) for index, value in enumerate(values)])
        writer.close()
    return [[entry.value for entry in entries] for _, entries in archive.read(str(path))]


def test_arrays_come_back_exactly(tmp_path):
    values = [
        np.float16([[np.nan, -0.0], [1, 2]]).T,
        np.array(1j),
        np.zeros((0, 3), bool),
        np.array([[b"\x00\xff\n\x00", b""]], object),
    ]
    for value, read in zip(values, written(tmp_path / "file", values)[0]):
        assert (read.dtype, read.shape) == (value.dtype, value.shape)
        np.testing.assert_array_equal(read, value)


def test_a_repeated_array_is_stored_once(tmp_path):
    value = np.random.RandomState(0).rand(10000)
    read = written(tmp_path / "file", [value], [value], [value.reshape(2, -1)], [value.reshape(2, -1)])
    assert [it[0].shape for it in read] == [(10000,), (10000,), (2, 5000), (2, 5000)]
    assert (tmp_path / "file").stat().st_size < 2.1 * value.nbytes


def one_array(dtype, size):
    line = f'{{"arrays": [{{"role": "feed", "name": "x", "dtype": "{dtype}", "shape": [1], "bytes": {size}}}]}}\n'
    return SIGNATURE + gzip.compress(line.encode() + bytes(8))


CONTENTS = {
    "empty": (b"", "not a tf1compat recording"),
    "zip": (b"PK\x03\x04", "not a tf1compat recording"),
    "newer": (b"tf1compat recording 2\n" + GOOD, "install a newer tf1compat"),
    "signature only": (SIGNATURE, "truncated or damaged"),
    "half": (GOOD[: len(GOOD) // 2], "truncated or damaged"),
    "last byte": (GOOD[:-1], "truncated or damaged"),
    "flipped bit": (GOOD[:5000] + bytes([GOOD[5000] ^ 1]) + GOOD[5001:], "truncated or damaged"),
    "other JSON": (SIGNATURE + gzip.compress(b"[1]\n"), "truncated or damaged"),
    "no fields": (one_array("<f8", 8), "a record is incomplete"),
    "objects": (one_array("O", 8), "unknown dtype"),
    "wrong size": (one_array("<f8", 10**18), "truncated or damaged"),
}


@pytest.mark.parametrize("name", CONTENTS)
def test_a_bad_file_is_refused(tmp_path, name):
    content, complaint = CONTENTS[name]
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(UsageError, match=complaint):
        Recording(str(tmp_path / "file"))


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(UsageError, match="No such file"):
        Recording(str(tmp_path / "file"))
