"""`tf.keras.experimental`: LinearModel as it was, and PeepholeLSTMCell, which tf-keras has dropped."""

from typing import Sequence, Tuple

from tf_keras.experimental import LinearModel

from tf1compat._tf import tf, v1
from tf1compat._tf.swapping import replaces, wraps_calls
from tf1compat._tf.v2.keras import layers
from tf1compat.aliases import Nested, Shape, Tensor
from tf1compat.signatures import OldSignature

wraps_calls(LinearModel.__init__)(OldSignature(defaults={"kernel_initializer": "glorot_uniform"}))


@replaces(LinearModel.build)
def build_linear_model(model: LinearModel, input_shape: Shape) -> None:
    """Leave each kernel to be made when its layer is called, under that layer's name."""
    options = {"kernel_initializer": model.kernel_initializer, "kernel_regularizer": model.kernel_regularizer}
    model.dense_layers = [layers.Dense(model.units, use_bias=False, **options) for _ in tf.nest.flatten(input_shape)]
    model.bias = None
    if model.use_bias:
        model.bias = model.add_weight("bias", model.units, None, model.bias_initializer, model.bias_regularizer)


class PeepholeLSTMCell(layers.LSTMCell):
    """An LSTM cell whose gates also see its memory."""

    def build(self, input_shape: Shape) -> None:
        super().build(input_shape)
        for gate in ("input", "forget", "output"):
            name = f"{gate}_gate_peephole_weights"
            setattr(self, name, self.add_weight(name, [self.units], initializer=self.kernel_initializer))

    def _compute_carry_and_output(self, x: Nested, h_tm1: Nested, c_tm1: Tensor) -> Tuple[Tensor, Tensor]:
        kernels = [self.recurrent_kernel[:, gate * self.units : (gate + 1) * self.units] for gate in range(4)]
        logits = [given + v1.matmul(output, kernel) for given, output, kernel in zip(x, h_tm1, kernels)]
        return self._compute_carry_and_output_fused(logits, c_tm1)

    def _compute_carry_and_output_fused(self, z: Sequence[Tensor], c_tm1: Tensor) -> Tuple[Tensor, Tensor]:
        write, forget, candidate, read = z
        write += self.input_gate_peephole_weights * c_tm1
        forget += self.forget_gate_peephole_weights * c_tm1
        gate = self.recurrent_activation
        memory = gate(forget) * c_tm1 + gate(write) * self.activation(candidate)
        return memory, gate(read + self.output_gate_peephole_weights * memory)
