"""`tf.estimator`, from tensorflow-estimator, with tf-keras as its Keras."""

from tf1compat._tf import IS_TF1, tf
from tf1compat.legacy.bridges import Bridge
from tf1compat.legacy.registry import register
from tf1compat.name_tables import NameTable

_ESTIMATOR = "tensorflow_estimator.python.estimator"

bridge = Bridge("tensorflow_estimator", f"{__name__}.stand_ins:STAND_INS")
# Old code may import the package itself. But TensorFlow 2.15 still offers it to modern code, which gets it as it is.
if not IS_TF1 and "estimator" not in vars(tf):
    bridge.attach()

register(
    NameTable(
        on_first_use=".:bridge.attach",
        modules={
            "estimator": ["tensorflow_estimator._api.v1.estimator"],
            "keras.estimator": ["tf_keras.api._v1.keras.estimator"],
            "python.estimator": [_ESTIMATOR],
        },
        names={"python.estimator.keras": f"{_ESTIMATOR}.keras_lib"},
    )
)
