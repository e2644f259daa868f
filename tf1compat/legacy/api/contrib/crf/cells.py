"""The steps of the CRF algorithms as RNN cells. Old code also builds decoders of its own from them."""

from tf1compat.aliases import Scope, Tensor, TensorLike
from tf1compat.legacy.api.contrib.rnn.base import ContribCell, PlainState, Step
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.shapes import depth


class _ForwardCell(PlainState, ContribCell):
    def __init__(self, transition_params: TensorLike) -> None:
        super().__init__()
        self._transitions = tf1.expand_dims(transition_params, 0)
        self._num_units = depth(self._transitions)

    def _extended(self, paths: Tensor) -> Tensor:
        return tf1.expand_dims(paths, 2) + self._transitions


class CrfForwardRnnCell(_ForwardCell):
    def __call__(self, inputs: Tensor, state: Tensor, scope: Scope = None) -> Step:
        state = inputs + tf1.reduce_logsumexp(self._extended(state), 1)
        return state, state


class CrfDecodeForwardRnnCell(_ForwardCell):
    """A step of the Viterbi algorithm, whose output is the best previous tag for each tag."""

    def __call__(self, inputs: Tensor, state: Tensor, scope: Scope = None) -> Step:
        paths = self._extended(state)
        return tf1.to_int32(tf1.argmax(paths, 1)), inputs + tf1.reduce_max(paths, 1)


class CrfDecodeBackwardRnnCell(PlainState, ContribCell):
    """A step that follows the best previous tags back from the end."""

    def __init__(self, num_tags: int) -> None:
        super().__init__()
        self._num_units = 1

    def __call__(self, inputs: Tensor, state: Tensor, scope: Scope = None) -> Step:
        places = tf1.stack([tf1.range(tf1.shape(inputs)[0]), tf1.squeeze(state, [1])], axis=1)
        state = tf1.expand_dims(tf1.gather_nd(inputs, places), 1)
        return state, state
