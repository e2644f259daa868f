"""JSON, YAML, CSV, `pprint` and configuration files."""

import configparser
import csv
import functools
import json
import numbers
import pprint
from typing import IO, Any, Iterable

from tf1compat import patching
from tf1compat.old_libs.modules import PYTHON3
from tf1compat.old_libs.python2 import files, sets
from tf1compat.old_libs.python2.dicts import Dict, inserted
from tf1compat.old_libs.python2.iteration import as_iterable
from tf1compat.old_libs.python2.results import adopt
from tf1compat.old_libs.python2.strings import decode
from tf1compat.source.python2.text import Text, as_byte_string, as_text, as_unicode


def json_loads(s: Text, encoding: str = "utf-8", **options: Any) -> Any:
    if not options.get("object_pairs_hook"):
        hook = options.pop("object_hook", None)
        options["object_pairs_hook"] = inserted if hook is None else lambda pairs: hook(inserted(pairs))
    return json.loads(decode(s, encoding or "utf-8"), **options)


def json_load(fp: IO[Any], *arguments: Any, **options: Any) -> Any:
    return json_loads(fp.read(), *arguments, **options)


def json_dumps(obj: object, encoding: str = "utf-8", **options: Any) -> str:
    options.setdefault("separators", (", ", ": "))  # With an indent too.
    byte_strings: list = []
    text = json.dumps(_for_json(obj, encoding, byte_strings), **options)
    return as_byte_string(text) if byte_strings else text


def json_dump(obj: object, fp: IO[Any], **options: Any) -> None:
    files.write(fp, json_dumps(obj, **options))


def _for_json(value: Any, encoding: str, byte_strings: list) -> Any:
    """A copy with real text in it. Each `str` that is not ASCII is added to `byte_strings`."""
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


def yaml_load(stream: Any, *arguments: Any, **options: Any) -> Any:
    return adopt(PYTHON3.unpatched("yaml.load")(_whole_text(stream), *arguments, **options), copied_dicts=True)


def yaml_safe_load(stream: Any) -> Any:
    import yaml

    return adopt(yaml.safe_load(_whole_text(stream)), copied_dicts=True)


def _whole_text(stream: Any) -> str:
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
    """It sorts and wraps only dicts of the built-in class."""

    def pprint(self, object: Any) -> None:
        super().pprint(_with_built_in_dicts(object))

    def pformat(self, object: Any) -> str:
        return super().pformat(_with_built_in_dicts(object))


def pretty_print(object: Any, stream: Any = None, *arguments: Any, **options: Any) -> None:
    print(pformat(object, *arguments, **options), file=files.Output(stream))


def pformat(object: Any, *arguments: Any, **options: Any) -> str:
    return PrettyPrinter(*arguments, **options).pformat(object)


def _with_built_in_dicts(value: Any, outer: tuple = ()) -> Any:
    if type(value) not in (Dict, dict, list) or id(value) in outer:
        return value
    if isinstance(value, list):
        return [_with_built_in_dicts(item, (*outer, id(value))) for item in value]
    return {key: _with_built_in_dicts(item, (*outer, id(value))) for key, item in value.items()}


def csv_reader(lines: Iterable[Text], *arguments: Any, **options: Any) -> Any:
    return csv.reader(map(as_text, lines), *arguments, **options)


class CsvWriter:
    def __init__(self, file: IO[Any], *arguments: Any, **options: Any) -> None:
        self._writer = csv.writer(files.Output(file), *arguments, **options)
        self.dialect = self._writer.dialect

    def writerow(self, row: Iterable[Any]) -> None:
        self._writer.writerow(map(as_text, row))

    def writerows(self, rows: Iterable[Iterable[Any]]) -> None:
        for row in rows:
            self.writerow(row)


class DictWriter(csv.DictWriter):
    def __init__(self, f: IO[Any], *arguments: Any, **options: Any) -> None:
        super().__init__(f, *arguments, **options)
        self.writer = CsvWriter(f, self.writer.dialect)  # type: ignore[assignment]


class DictReader(csv.DictReader):
    def __init__(self, f: Iterable[Text], *arguments: Any, **options: Any) -> None:
        super().__init__(map(as_text, f), *arguments, **options)

    def __next__(self) -> Dict:
        return inserted(super().__next__().items())


class RawConfigParser(configparser.RawConfigParser):
    """A `;` after a space begins a comment, and a section or an option may be given twice."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **{"inline_comment_prefixes": (";",), "strict": False, **options})

    def readfp(self, fp: Iterable[Text], filename: Any = None) -> None:
        self.read_file(map(as_text, fp), filename)


class _Interpolation(configparser.BasicInterpolation):
    """A `%` is special only in a value that has a `%(name)s`."""

    def before_get(self, parser: Any, section: str, option: str, value: Any, defaults: Any) -> Any:
        refers = isinstance(value, str) and "%(" in value
        return super().before_get(parser, section, option, value, defaults) if refers else value

    def before_set(self, parser: Any, section: str, option: str, value: Any) -> Any:
        return value


class ConfigParser(RawConfigParser):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **{"interpolation": _Interpolation(), **options})


class SafeConfigParser(RawConfigParser):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **{"interpolation": configparser.BasicInterpolation(), **options})
