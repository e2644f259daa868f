"""The public functions that gained a parameter in the middle, of whatever module: a row for each in `history/`."""

from tf1compat.history.parameters import earlier_orders
from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable
from tf1compat.signatures import OldSignature

for _order in earlier_orders():
    _wrappers = {_order.path: OldSignature(" ".join(_order.parameters))}
    register(NameTable(wrappers=_wrappers, before=_order.change, on_tf1=_order.change is not None))
