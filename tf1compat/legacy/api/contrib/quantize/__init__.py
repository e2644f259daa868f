"""`tf.contrib.quantize`: rewriting a graph so that it trains with the rounding of a quantized one."""

from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable, submodules

_MODULES = {
    **submodules("", "python.quantize_graph python.quantize", ".rewriting"),
    "": [".rewriting"],
    **submodules("python", "common graph_matcher input_to_ops", ".matching"),
    "python.fold_batch_norms": [".folding"],
    "python.quant_ops": [".fake_ops"],
}
register(
    NameTable("contrib.quantize", {"python.common.CreateOrGetQuantizationStep": ".edits:quantization_step"}, _MODULES)
)
