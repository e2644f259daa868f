"""Flags that can be read before `app.run` has parsed them, and hyperparameters."""

import json
import re
import sys
import types

from absl import app, flags


class _ParsedOnFirstUse:
    def __getattr__(self, name):
        if not flags.FLAGS.is_parsed():
            flags.FLAGS(sys.argv, known_only=True)
        if name.endswith("__flags"):
            return flags.FLAGS.flag_values_dict()
        return (lambda: None) if name == "_parse_flags" else getattr(flags.FLAGS, name)

    def __setattr__(self, name, value):
        if not flags.FLAGS.is_parsed():
            flags.FLAGS(sys.argv, known_only=True)
        setattr(flags.FLAGS, name, value)

    def __getitem__(self, name):
        return flags.FLAGS[name]

    def __iter__(self):
        return iter(flags.FLAGS)

    def __call__(self, argv):
        return flags.FLAGS(argv)


FLAGS = _ParsedOnFirstUse()


def run_app(main, argv=None):
    """Like `absl.app.run`, but arguments that are no flags of absl's are left to `main`."""
    app.run(main, argv, flags_parser=lambda words: flags.FLAGS(words, known_only=True))


class HParams(types.SimpleNamespace):
    def parse(self, values):
        """Set values from a text such as "rate=0.1,sizes=[2,3]"."""
        for name, listed, single in re.findall(r"(\w+)\s*=\s*(?:\[([^\]]*)\]|([^,]*))", values):
            known = getattr(self, name)
            is_list = isinstance(known, (list, tuple))
            kind = type(known[0] if is_list else known)
            read = (lambda text: text.lower() in ("true", "1")) if kind is bool else kind
            setattr(self, name, [read(part.strip()) for part in listed.split(",")] if is_list else read(single))
        return self

    def override_from_dict(self, values_dict):
        vars(self).update(values_dict)
        return self

    def parse_json(self, values_json):
        return self.override_from_dict(json.loads(values_json))

    def set_hparam(self, name, value):
        setattr(self, name, value)

    add_hparam = set_hparam

    def get(self, key, default=None):
        return getattr(self, key, default)

    def values(self):
        return dict(vars(self))

    def to_json(self, **options):
        return json.dumps(vars(self), **options)
