"""Every row of every table, on the TensorFlow at hand."""

import collections

import pytest

from tf1compat import versions
from tf1compat._tf import IS_TF1
from tf1compat.errors import InstallationError
from tf1compat.legacy import namespace
from tf1compat.legacy.blocks import all_blocks

BLOCKS = [block for block in all_blocks() if block.on_tf1 or not IS_TF1]
VERSIONS = [versions.Version.parse(release) for release in versions.RELEASES]


@pytest.mark.parametrize("end", sorted({block.end for block in BLOCKS}), ids=str)
def test_every_row_resolves(end):
    failures = {}
    with versions.emulating(max(version for version in VERSIONS if version < end)):
        for block in (block for block in BLOCKS if block.end == end):
            for path in (*block.names, *block.modules, *block.wrappers):
                try:
                    namespace.import_path(path)
                except InstallationError as error:
                    if "pip install" not in str(error):  # An optional package may be absent.
                        failures[path] = error
                except (ImportError, AttributeError, RecursionError) as error:
                    failures[path] = error
    assert not failures


def test_no_two_blocks_give_one_name_different_targets():
    targets = collections.defaultdict(set)
    for block in BLOCKS:
        for path, target in block.names.items():
            targets[path, block.end, block.generated].add(target)
    assert not {key: found for key, found in targets.items() if len(found) > 1}


def test_no_name_hides_a_module_of_another_block():
    """A name wins over a module at its path, whose rows would then never be used."""
    table = namespace.table()
    hidden = [(path, block) for path in table.names for block, _ in table.modules.get(path, ())]
    assert not [path for path, block in hidden if table.names[path][0] is not block]


def test_no_wrapper_applies_twice():
    table = namespace.table()

    def wrappers_at(path):
        return {wrapper for _, wrapper in table.wrappers.get(path, ())}

    aliases = {path: target[3:] for path, (_, target) in table.names.items() if target.startswith("tf.")}
    assert not [path for path, original in aliases.items() if wrappers_at(path) & wrappers_at(original)]
