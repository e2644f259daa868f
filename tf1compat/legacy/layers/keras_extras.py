"""Parts of 1.15's `tf.keras` that tf-keras no longer has."""

from typing import Any, Tuple

from tf1compat.legacy.namespace import tf1

_LSTMCell: Any = tf1.keras.layers.LSTMCell


def l1(l: float = 0.01) -> Any:  # noqa: E741
    return tf1.keras.regularizers.L1L2(l1=l)


def l2(l: float = 0.01) -> Any:  # noqa: E741
    return tf1.keras.regularizers.L1L2(l2=l)


class PeepholeLSTMCell(_LSTMCell):
    """An LSTM cell whose gates also see its memory."""

    def build(self, input_shape: Any) -> None:
        super().build(input_shape)
        for gate in ("input", "forget", "output"):
            name = f"{gate}_gate_peephole_weights"
            setattr(self, name, self.add_weight(name, [self.units], initializer=self.kernel_initializer))

    def _compute_carry_and_output(self, x: Any, h_tm1: Any, c_tm1: Any) -> Tuple[Any, Any]:
        kernels = [self.recurrent_kernel[:, gate * self.units : (gate + 1) * self.units] for gate in range(4)]
        logits = [given + tf1.matmul(output, kernel) for given, output, kernel in zip(x, h_tm1, kernels)]
        return self._compute_carry_and_output_fused(logits, c_tm1)

    def _compute_carry_and_output_fused(self, z: Any, c_tm1: Any) -> Tuple[Any, Any]:
        write, forget, candidate, read = z
        write += self.input_gate_peephole_weights * c_tm1
        forget += self.forget_gate_peephole_weights * c_tm1
        gate = self.recurrent_activation
        memory = gate(forget) * c_tm1 + gate(write) * self.activation(candidate)
        return memory, gate(read + self.output_gate_peephole_weights * memory)
