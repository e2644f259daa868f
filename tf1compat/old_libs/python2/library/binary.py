"""The functions that took and gave Python 2's `str`, and now know only bytes."""

import base64
import binascii
import codecs
import functools
import hashlib
import io
import struct
import subprocess
import zlib
from typing import IO, Any, Callable, Optional

from tf1compat.aliases import Function
from tf1compat.old_libs.python2.files import binary_stream
from tf1compat.old_libs.python2.results import as_python2
from tf1compat.source.python2.text import Text, as_bytes, as_text, from_bytes


def taking_bytes(function: Function) -> Function:
    """Wrap a function so that it is given bytes for strings, and its bytes come back as strings."""

    def call(*args: Any, **kwargs: Any) -> Any:
        return as_python2(function(*map(as_bytes, args), **kwargs))

    return call


b64encode, b64decode = taking_bytes(base64.b64encode), taking_bytes(base64.b64decode)
urlsafe_b64encode, urlsafe_b64decode = taking_bytes(base64.urlsafe_b64encode), taking_bytes(base64.urlsafe_b64decode)
encodestring, decodestring = taking_bytes(base64.encodebytes), taking_bytes(base64.decodebytes)
hexlify, unhexlify = taking_bytes(binascii.hexlify), taking_bytes(binascii.unhexlify)
compress, decompress = taking_bytes(zlib.compress), taking_bytes(zlib.decompress)
unpack, unpack_from = taking_bytes(struct.unpack), taking_bytes(struct.unpack_from)


def pack(layout: Text, *values: Any) -> bytes:
    return struct.pack(layout, *map(as_bytes, values))


def _signed(checksum: Callable[..., int]) -> Callable[..., int]:
    return lambda data, *start: (checksum(as_bytes(data), *start) + 2**31) % 2**32 - 2**31


crc32, adler32 = _signed(zlib.crc32), _signed(zlib.adler32)


class Hash:
    """What `hashlib.new` gave."""

    def __init__(self, name: str, string: Text = b"") -> None:
        self._hash = hashlib.new(name, as_bytes(string))

    def update(self, string: Text) -> None:
        self._hash.update(as_bytes(string))

    def copy(self) -> "Hash":
        twin = Hash(self._hash.name)
        twin._hash = self._hash.copy()
        return twin

    def __getattr__(self, name: str) -> Any:
        return getattr(self._hash, name)


md5, sha1, sha224, sha256, sha384, sha512 = (
    functools.partial(Hash, name) for name in ("md5", "sha1", "sha224", "sha256", "sha384", "sha512")
)


class BytesIO(io.BytesIO):
    def __init__(self, initial_bytes: Text = b"") -> None:
        super().__init__(as_bytes(initial_bytes))

    def write(self, data: object) -> int:
        return super().write(as_bytes(data))


def check_output(*args: Any, **kwargs: Any) -> Any:
    return as_python2(subprocess.check_output(*args, **kwargs))


class Popen(subprocess.Popen):
    def communicate(self, input: Optional[Text] = None, timeout: Optional[float] = None) -> Any:
        has_text_pipes = self.universal_newlines
        return as_python2(super().communicate(as_text(input) if has_text_pipes else as_bytes(input), timeout))


def getwriter(encoding: str) -> Function:
    return functools.partial(_around_bytes, codecs.getwriter(encoding))


def getreader(encoding: str) -> Function:
    return functools.partial(_around_bytes, codecs.getreader(encoding))


def _around_bytes(codec_class: Function, stream: IO[Any], errors: str = "strict") -> object:
    wrapper = codec_class(binary_stream(stream), errors)
    wrapper.text_stream = stream  # It would close the bytes below it if it were collected.
    return wrapper


BOM_UTF8 = from_bytes(codecs.BOM_UTF8)
