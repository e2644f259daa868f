import gzip
import io
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.fuzzing import JSON, with_a_part_replaced
from tf1compat.errors import UsageError
from tf1compat.recording import records
from tf1compat.recording.recorder import archive
from tf1compat.recording.stored_run import Recording

GOOD = (Path(__file__).parent / "recorded" / "mlp-1.15.rec").read_bytes()
SIGNATURE = b"tf1compat recording 2\n"
STAGE = {"record": "stage", "stage": "1.1"}


def written(path, *samples):
    with path.open("wb") as file:
        file.write(SIGNATURE)
        writer = archive.ArchiveWriter(file)
        for values in samples:
            writer.write(STAGE, [archive.Entry("given", str(index), value) for index, value in enumerate(values)])
    return [[entry.value for entry in entries] for _, entries in records.read(str(path))]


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


def one_array(dtype, size, shape=(1,), fields=STAGE):
    array = {"role": "given", "name": "x", "dtype": dtype, "shape": shape, "bytes": size}
    return SIGNATURE + gzip.compress(json.dumps({**fields, "arrays": [array]}).encode() + b"\n" + bytes(8))


CONTENTS = {
    "empty": (b"", "not a tf1compat recording"),
    "zip": (b"PK\x03\x04", "not a tf1compat recording"),
    "newer": (b"tf1compat recording 3\n" + GOOD, "install a newer tf1compat"),
    "signature only": (SIGNATURE, "truncated or damaged"),
    "half": (GOOD[: len(GOOD) // 2], "truncated or damaged"),
    "last byte": (GOOD[:-1], "truncated or damaged"),
    "flipped bit": (GOOD[:5000] + bytes([GOOD[5000] ^ 1]) + GOOD[5001:], "truncated or damaged"),
    "other JSON": (SIGNATURE + gzip.compress(b"[1]\n"), "truncated or damaged"),
    "no fields": (one_array("<f8", 8, fields={}), "a record is incomplete"),
    "objects": (one_array("O", 8), "unknown dtype"),
    "wrong size": (one_array("<f8", 16), "does not fit its shape"),
    "huge array": (one_array("<f8", 8 * 10**9, [10**9]), "larger than 2048 MiB"),
    "huge record": (SIGNATURE + gzip.compress(b" " * 2**20) * 3000, "longer than 16 MiB"),
    "deep record": (SIGNATURE + gzip.compress(b"[" * 10**6), "nested too deeply"),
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


def split(recording):
    """The fields and the bytes of each record."""
    stream = io.BytesIO(gzip.decompress(recording[len(SIGNATURE) :]))
    return [(it, stream.read(sum(one.get("bytes", 0) for one in it["arrays"]))) for it in map(json.loads, stream)]


FIRST, *_, (END, _) = split(GOOD)


@settings(max_examples=300, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.data(), JSON)
def test_a_recording_with_any_part_changed_opens_or_is_refused(tmp_path, data, value):
    fields = with_a_part_replaced(data, [FIRST[0], dict(END, steps=1)], value)
    lines = [json.dumps(it).encode() + b"\n" for it in (fields if isinstance(fields, list) else [fields])]
    (tmp_path / "file").write_bytes(SIGNATURE + gzip.compress(b"".join([*lines[:1], FIRST[1], *lines[1:]])))
    try:
        recording = Recording(str(tmp_path / "file"))
    except UsageError as error:
        assert "damaged" in str(error)
    else:
        assert len(list(recording.steps())) == recording.about["steps"]
