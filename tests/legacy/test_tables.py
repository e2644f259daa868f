"""Every row of every table, on the TensorFlow at hand."""

import collections

import pytest

from tf1compat import versions
from tf1compat.errors import InstallationError
from tf1compat.legacy import namespace, registry
from tf1compat.legacy.registry import end_of, tables
from tf1compat.name_tables import NameTable


@pytest.mark.parametrize("end", sorted(set(map(end_of, tables))), ids=str)
def test_every_row_resolves(end):
    failures = {}
    with versions.emulating(max(version for version in versions.VERSIONS if version < end)):
        for table in (table for table in tables if end_of(table) == end):
            for path in (*table.names, *table.modules, *table.wrappers, *table.subclasses):
                try:
                    namespace.import_path(path)
                except InstallationError as error:
                    if "pip install" not in str(error):  # An optional package may be absent.
                        failures[path] = error
                except (ImportError, AttributeError, RecursionError) as error:
                    failures[path] = error
    assert not failures


def test_no_two_tables_give_one_name_different_targets():
    targets = collections.defaultdict(set)
    for table in tables:
        for path, target in table.names.items():
            targets[path, end_of(table), table.generated].add(target)
    assert not {key: found for key, found in targets.items() if len(found) > 1}


def test_no_name_hides_a_module_of_another_table():
    """A name wins over a module at its path, whose rows would then never be used."""
    rows = namespace.rows()
    hidden = [(path, row.table) for path in rows.names for row in rows.modules.get(path, ())]
    assert not [path for path, table in hidden if rows.names[path].table is not table]


def test_no_wrapper_applies_twice():
    rows = namespace.rows()

    def wrappers_at(path):
        return {str(row.target) for row in (*rows.wrappers.get(path, ()), *rows.subclasses.get(path, ()))}

    assert not [path for path, row in rows.names.items() if wrappers_at(path) & wrappers_at(namespace.alias_of(row))]


def test_rows_that_come_too_late_to_be_seen_are_refused():
    namespace.resolve("concat")
    with pytest.raises(RuntimeError, match="must be imported at the start"):
        registry.register(NameTable(names={"late": "tf.concat"}))
