"""JSON, YAML, CSV, `pprint` and configuration files."""

import configparser
import csv
import functools
import json
import numbers
import pprint
from typing import IO, Any, Iterable, Optional, Union

from tf1compat import patching
from tf1compat.old_libs.modules import PYTHON3
from tf1compat.old_libs.python2 import files, sets
from tf1compat.old_libs.python2.dicts import Dict, inserted
from tf1compat.old_libs.python2.ordering import as_iterable
from tf1compat.old_libs.python2.results import as_python2
from tf1compat.old_libs.python2.strings import decode
from tf1compat.source.python2.text import Text, as_byte_string, as_text, as_unicode


def json_loads(s: Text, encoding: str = "utf-8", **kwargs: Any) -> Any:
    if not kwargs.get("object_pairs_hook"):
        hook = kwargs.pop("object_hook", None)
        kwargs["object_pairs_hook"] = inserted if hook is None else lambda pairs: hook(inserted(pairs))
    return json.loads(decode(s, encoding or "utf-8"), **kwargs)


def json_load(fp: IO[Any], *args: Any, **kwargs: Any) -> Any:
    return json_loads(fp.read(), *args, **kwargs)


def json_dumps(obj: object, encoding: str = "utf-8", **kwargs: Any) -> str:
    kwargs.setdefault("separators", (", ", ": "))  # With an indent too.
    byte_strings: list = []
    text = json.dumps(_for_json(obj, encoding, byte_strings), **kwargs)
    return as_byte_string(text) if byte_strings else text


def json_dump(obj: object, fp: IO[Any], **kwargs: Any) -> None:
    files.write(fp, json_dumps(obj, **kwargs))


def _for_json(value: object, encoding: str, byte_strings: list) -> Any:
    """Return a copy with real text in it, and add each `str` that is not ASCII to `byte_strings`."""
    if isinstance(value, (str, bytes)):
        text = value if isinstance(value, str) and value.isascii() else decode(value, encoding)
        if text != as_text(value):
            byte_strings.append(value)
        return text
    if isinstance(value, dict):
        return {
            _for_json(key, encoding, byte_strings): _for_json(value[key], encoding, byte_strings)
            for key in as_iterable(value)
        }
    if isinstance(value, (list, tuple)):
        return [_for_json(item, encoding, byte_strings) for item in value]
    # NumPy's int64 was a subclass of int.
    return int(value) if not isinstance(value, int) and isinstance(value, numbers.Integral) else value


def yaml_load(stream: Union[Text, IO[Any]], *args: Any, **kwargs: Any) -> Any:
    return as_python2(PYTHON3.unpatched("yaml.load")(_whole_text(stream), *args, **kwargs), copied_dicts=True)


def yaml_safe_load(stream: Union[Text, IO[Any]]) -> Any:
    import yaml

    return as_python2(yaml.safe_load(_whole_text(stream)), copied_dicts=True)


def _whole_text(stream: Union[Text, IO[Any]]) -> str:
    return as_unicode(stream.read() if hasattr(stream, "read") else stream)


@functools.lru_cache(maxsize=None)
def teach_yaml() -> None:
    """Tell PyYAML to write our dicts and sets as it writes built-in ones, since it goes by the exact class."""
    import yaml

    when, why = "it writes a dict or a set of Python 2 code", "They are written like the built-in ones."
    for owner in (yaml.representer.SafeRepresenter, yaml.representer.Representer):
        representers = {**owner.yaml_representers, Dict: owner.represent_dict, sets.Set: owner.represent_set}
        patching.patch(owner, "yaml_representers", representers, when=when, why=why)


class PrettyPrinter(pprint.PrettyPrinter):
    """A printer that sorts and wraps our dicts too, and not only those of the built-in class."""

    def pprint(self, object: object) -> None:
        super().pprint(_with_built_in_dicts(object))

    def pformat(self, object: object) -> str:
        return super().pformat(_with_built_in_dicts(object))


def pretty_print(object: object, stream: Optional[IO[Any]] = None, *args: Any, **kwargs: Any) -> None:
    print(pformat(object, *args, **kwargs), file=files.Output(stream))


def pformat(object: object, *args: Any, **kwargs: Any) -> str:
    return PrettyPrinter(*args, **kwargs).pformat(object)


def _with_built_in_dicts(value: Any, outer: tuple = ()) -> Any:
    if type(value) not in (Dict, dict, list) or id(value) in outer:
        return value
    if isinstance(value, list):
        return [_with_built_in_dicts(item, (*outer, id(value))) for item in value]
    return {key: _with_built_in_dicts(item, (*outer, id(value))) for key, item in value.items()}


def csv_reader(lines: Iterable[Text], *args: Any, **kwargs: Any) -> Any:
    return csv.reader(map(as_text, lines), *args, **kwargs)


class CsvWriter:
    def __init__(self, file: IO[Any], *args: Any, **kwargs: Any) -> None:
        self._writer = csv.writer(files.Output(file), *args, **kwargs)
        self.dialect = self._writer.dialect

    def writerow(self, row: Iterable[Any]) -> None:
        self._writer.writerow(map(as_text, row))

    def writerows(self, rows: Iterable[Iterable[Any]]) -> None:
        for row in rows:
            self.writerow(row)


class DictWriter(csv.DictWriter):
    def __init__(self, f: IO[Any], *args: Any, **kwargs: Any) -> None:
        super().__init__(f, *args, **kwargs)
        self.writer = CsvWriter(f, self.writer.dialect)  # type: ignore[assignment]


class DictReader(csv.DictReader):
    def __init__(self, f: Iterable[Text], *args: Any, **kwargs: Any) -> None:
        super().__init__(map(as_text, f), *args, **kwargs)

    def __next__(self) -> Dict:
        return inserted(super().__next__().items())


class RawConfigParser(configparser.RawConfigParser):
    """A parser in which a `;` after a space begins a comment, and a section or an option may be given twice."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"inline_comment_prefixes": (";",), "strict": False, **kwargs})

    def readfp(self, fp: Iterable[Text], filename: Optional[str] = None) -> None:
        self.read_file(map(as_text, fp), filename)


class _Interpolation(configparser.BasicInterpolation):
    """An interpolation in which `%` is special only in a value that has a `%(name)s`."""

    def before_get(self, parser: Any, section: str, option: str, value: Any, defaults: Any) -> Any:
        refers = isinstance(value, str) and "%(" in value
        return super().before_get(parser, section, option, value, defaults) if refers else value

    def before_set(self, parser: object, section: str, option: str, value: object) -> Any:
        return value


class ConfigParser(RawConfigParser):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"interpolation": _Interpolation(), **kwargs})


class SafeConfigParser(RawConfigParser):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"interpolation": configparser.BasicInterpolation(), **kwargs})
