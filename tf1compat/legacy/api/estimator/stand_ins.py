"""The modules that tensorflow-estimator gets in place of the real ones, since it imports names that are gone."""

import collections.abc
import importlib.util
from types import ModuleType, SimpleNamespace
from typing import Any, Dict

from tf1compat._tf import tf, v1
from tf1compat._tf.v2.keras import keras_v1, keras_v2, tf_export
from tf1compat.errors import UnsupportedError
from tf1compat.legacy.api import keras
from tf1compat.proxies import overlay

keras.repair()


class _TpuOnly(ModuleType):
    """A removed module that is imported always but used only on a TPU. Each of its names refuses to be called."""

    def __getattr__(self, name: str) -> type:
        if name.startswith("__"):
            raise AttributeError(name)
        message = f"{self.__name__}.{name} needs a TPU and TensorFlow 2.15. Pass use_tpu=False to run on this machine."

        def refuse(*args: Any, **kwargs: Any) -> None:
            raise UnsupportedError(message)

        setattr(self, name, type(name, (), {"__init__": refuse}))
        return getattr(self, name)


class _Unexported:
    """The decorator that listed a symbol for TensorFlow's API generator, which no longer knows estimators."""

    def __init__(self, *names: str, **options: Any) -> None:
        pass

    def __call__(self, symbol: object) -> object:
        return symbol


def _init_run_config(config: Any, tf_config: Dict[str, Any]) -> None:
    """Set up a RunConfig that has a distribution strategy, as long as it needs no coordinator."""
    cluster = tf_config.get("cluster")
    if config._experimental_distribute or (config.train_distribute and cluster and "master" not in cluster):
        raise UnsupportedError(
            "RunConfig(train_distribute=...) across machines needs the distribute coordinator of TensorFlow 2.15. "
            "Install that version, or leave the strategy out to train with parameter servers."
        )
    config._init_distributed_setting_from_environment_var(tf_config)
    config._maybe_overwrite_session_config_for_distributed_training()


_TPU = "tensorflow.python.tpu"
_TPU_MODULES = (f"{_TPU}.session_support", f"{_TPU}.tpu_embedding", f"{_TPU}.tpu_embedding_gradient")
_REMOVED: Dict[str, object] = {
    **{name: _TpuOnly(name) for name in _TPU_MODULES},
    "tensorflow.python.distribute.estimator_training": SimpleNamespace(
        init_run_config=_init_run_config, should_run_distribute_coordinator=lambda config: False
    ),
}
_COMPAT = overlay(
    tf.compat,
    v1=overlay(v1, keras=keras_v1, layers=keras_v1.__internal__.legacy.layers),
    v2=overlay(tf.compat.v2, keras=keras_v2),
)

STAND_INS = {
    "collections": overlay(collections, Iterable=collections.abc.Iterable),
    "tensorflow": overlay(tf, compat=_COMPAT, keras=keras_v2, losses=keras_v2.losses, metrics=keras_v2.metrics),
    tf_export.__name__: overlay(tf_export, ESTIMATOR_API_NAME="estimator", api_export=_Unexported),
    **{name: module for name, module in _REMOVED.items() if not importlib.util.find_spec(name)},
}
