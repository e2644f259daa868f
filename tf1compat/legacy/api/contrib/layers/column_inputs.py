"""Turning the feature columns of `tf.contrib.layers` into a model's input, in the old order and with the old names."""

from typing import Any, ContextManager, Dict, Iterable, List, Optional, Sequence, Tuple

from tf1compat._tf import tf, v1
from tf1compat._tf.v2.columns import weighted_sum, width_of
from tf1compat.aliases import Function, Nested, Scope, Tensor, TensorLike, Variable
from tf1compat.errors import UsageError
from tf1compat.legacy.api.contrib.layers.columns import (
    FeatureColumn,
    create_feature_spec_for_parsing,
    real_valued_column,
)
from tf1compat.legacy.seeds.op_counts import other_op_count

# Columns were sorted by their repr, which began with the name of their class. These are the classes' successors.
_ORDER = (
    *("BucketizedColumn", "CrossedColumn", "EmbeddingColumn", "_SharedEmbeddingColumn", "IndicatorColumn"),
    *("NumericColumn", "HashedCategoricalColumn", "RemainderColumn", "VocabularyListCategoricalColumn"),
    *("VocabularyFileCategoricalColumn", "IdentityCategoricalColumn", "WeightedCategoricalColumn"),
)


@other_op_count
def input_from_feature_columns(
    columns_to_tensors: Dict[str, Tensor],
    feature_columns: Iterable[FeatureColumn],
    weight_collections: Optional[Sequence[str]] = None,
    trainable: bool = True,
    scope: Scope = None,
    cols_to_outs: Optional[Dict[FeatureColumn, Tensor]] = None,
) -> Tensor:
    outputs = {} if cols_to_outs is None else cols_to_outs
    columns = _in_old_order(feature_columns)
    with v1.variable_scope(scope, "input_from_feature_columns") as outer:
        for column in columns:
            name = getattr(column, "shared_embedding_collection_name", "weights")
            with _naming_variables(f"{outer.name}/{column.name}/{name}"):
                outputs[column] = v1.feature_column.input_layer(
                    columns_to_tensors, [column], list(weight_collections or ()), trainable
                )
        return tf.concat([outputs[column] for column in columns], axis=1)


@other_op_count
def weighted_sum_from_feature_columns(
    columns_to_tensors: Dict[str, Tensor],
    feature_columns: Iterable[FeatureColumn],
    num_outputs: int,
    weight_collections: Optional[Sequence[str]] = None,
    trainable: bool = True,
    scope: Scope = None,
) -> Tuple[Tensor, Dict[FeatureColumn, List[Variable]], Variable]:
    """Return the logits of a linear model, the variables of each column, and the bias."""
    collections = [v1.GraphKeys.GLOBAL_VARIABLES, v1.GraphKeys.MODEL_VARIABLES, *(weight_collections or ())]

    def zeros(name: str, *shape: int) -> Variable:
        return v1.get_variable(name, shape, None, v1.zeros_initializer(), trainable=trainable, collections=collections)

    terms, variables = [], {}
    with v1.variable_scope(scope, "weighted_sum_from_feature_columns"):
        for column in _in_old_order(feature_columns):
            name = "weight" if type(column).__name__ == "NumericColumn" else "weights"
            variables[column] = [zeros(f"{column.name}/{name}", width_of(column), num_outputs)]
            combiner = getattr(column, "linear_combiner", "sum")
            terms.append(weighted_sum(columns_to_tensors, column, variables[column][0], combiner))
        bias = zeros("bias_weight", num_outputs)
        return tf.nn.bias_add(tf.add_n(terms), bias), variables, bias


@other_op_count
def parse_feature_columns_from_examples(
    serialized: TensorLike,
    feature_columns: Iterable[FeatureColumn],
    name: Optional[str] = None,
    example_names: Optional[TensorLike] = None,
) -> Dict[str, Tensor]:
    return v1.parse_example(serialized, create_feature_spec_for_parsing(feature_columns), name, example_names)


def infer_real_valued_columns(features: Nested) -> List[FeatureColumn]:
    """Return a column for each array or tensor, as wide as one example of it. One that is in no dict has no name."""
    named = features if isinstance(features, dict) else {"": features}
    return [
        real_valued_column(name, tf.TensorShape(value.shape[1:]).num_elements(), dtype=tf.as_dtype(value.dtype))
        for name, value in named.items()
    ]


def check_feature_columns(feature_columns: Iterable[FeatureColumn]) -> None:
    if isinstance(feature_columns, dict):
        raise UsageError("feature_columns must be a list or a set, not a dict")
    names = [(type(column), column.name) for column in feature_columns]
    if len(set(names)) < len(names):
        raise UsageError(f"feature_columns has a column twice: {sorted(name for _, name in names)}")


def _in_old_order(feature_columns: Iterable[FeatureColumn]) -> List[FeatureColumn]:
    def key(column: FeatureColumn) -> tuple:
        inner = getattr(column, "categorical_column", None)
        return _ORDER.index(type(column).__name__), key(inner) if inner else (), column.name

    check_feature_columns(feature_columns)
    return sorted(feature_columns, key=key)


def _naming_variables(name: str) -> ContextManager:
    """Return a scope in which a variable gets this full name, whatever it asks for."""

    def rename(getter: Function, **options: Any) -> Variable:
        return getter(**{**options, "name": name})

    return v1.variable_scope(v1.get_variable_scope(), custom_getter=rename)
