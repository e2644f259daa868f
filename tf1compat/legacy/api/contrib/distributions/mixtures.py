"""Distributions that first choose one of several components, and then sample from it."""

from typing import List, Optional

from tf1compat._tf.contrib import distribution_util
from tf1compat.aliases import Tensor, TensorLike, TensorShape
from tf1compat.legacy.api.contrib.distributions.base import ContribDistribution, Distribution
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.seeds.op_counts import count_unbuilt, other_op_count
from tf1compat.legacy.shapes import size


class _Mixture(ContribDistribution):
    def __init__(
        self, choice: Distribution, component: Distribution, validate_args: bool, allow_nan_stats: bool, name: str
    ) -> None:
        super().__init__(component.dtype, tf1.distributions.NOT_REPARAMETERIZED, validate_args, allow_nan_stats, name)
        self._choice, self._component, self._event_rank = choice, component, component.event_shape.ndims

    def _event_shape(self) -> TensorShape:
        return self._component.event_shape

    def _event_shape_tensor(self) -> Tensor:
        return self._component.event_shape_tensor()

    def _aligned(self, weights: Tensor) -> Tensor:
        """Give `weights` [..., component] axes of size 1 for the event, and for a batch that the choice lacks."""
        batch_rank = self.batch_shape.ndims
        missing = tf1.where_v2(self._choice.is_scalar_batch(), batch_rank, batch_rank - self._choice.batch_shape.ndims)
        shape = tf1.shape(weights)
        parts = [shape[:-1], tf1.ones([missing], tf1.int32), shape[-1:], tf1.ones([self._event_rank], tf1.int32)]
        return tf1.reshape(weights, tf1.concat(parts, axis=0))

    def _over_components(self, values: Tensor) -> Tensor:
        return tf1.reduce_sum(values, -1 - self._event_rank)

    def _chosen(self, samples: Tensor, choices: Tensor, components: TensorLike) -> Tensor:
        """Pick what `choices` names from one sample of each component, stacked before the event's axes."""
        mask = tf1.one_hot(choices, components, 1, 0, dtype=samples.dtype)
        return self._over_components(samples * self._aligned(mask))


class Mixture(_Mixture):
    def __init__(
        self,
        cat: Distribution,
        components: List[Distribution],
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        use_static_graph: bool = False,
        name: str = "Mixture",
    ) -> None:
        if not cat.logits.shape[-1:].is_compatible_with([len(components)]):
            raise ValueError(f"cat chooses among {cat.logits.shape[-1]} classes, not {len(components)} components")
        super().__init__(cat, components[0], validate_args, allow_nan_stats, name)
        self.cat, self.components, self.num_components = cat, list(components), len(components)
        self._samples_all = use_static_graph
        self._batch_rank = tf1.size(cat.batch_shape_tensor())

    def _batch_shape(self) -> TensorShape:
        shape = self.cat.batch_shape
        for component in self.components:
            shape = shape.merge_with(component.batch_shape)
        return shape

    def _batch_shape_tensor(self) -> Tensor:
        return self.cat.batch_shape_tensor()

    def _per_component(self, values: Tensor) -> List[Tensor]:
        return tf1.unstack(values, self.num_components, axis=-1)

    def _seeds(self, seed: Optional[int]) -> List[Optional[int]]:
        """Return a seed for each component, each a hash of the one before."""
        seeds = [seed]
        for _ in self.components:
            seeds.append(distribution_util.gen_new_seed(seeds[-1], "mixture"))
        return seeds[1:]

    def _sample_n(self, n: TensorLike, seed: Optional[int] = None) -> Tensor:
        seeded = zip(self.components, self._seeds(seed))
        if self._samples_all:
            choices = self.cat.sample(n, seed)
            samples = tf1.stack([component.sample(n, own) for component, own in seeded], -1 - self._event_rank)
            return self._chosen(samples, choices, self.num_components)

        # Each component is asked for as many whole batches as it was chosen, and gives one entry of each batch.
        count_unbuilt(0 if tf1.is_tensor(n) else 1)  # TF1 made a constant of the number, to read it back.
        choices = self.cat.sample(n, seed)
        known = choices.shape.is_fully_defined()
        shape = choices.shape.as_list() if known else tf1.shape(choices)
        total = choices.shape.num_elements() if known else tf1.size(choices)
        batch = self.batch_shape.num_elements() or tf1.reduce_prod(self.batch_shape_tensor())
        event = self.event_shape if self.event_shape.is_fully_defined() else self.event_shape_tensor()

        def by_component(indices: Tensor) -> List[Tensor]:
            return tf1.dynamic_partition(tf1.reshape(indices, shape), choices, self.num_components)

        places, entries = by_component(tf1.range(total)), by_component(tf1.tile(tf1.range(batch), [n]))
        samples = []
        for (component, own), own_places, own_entries in zip(seeded, places, entries):
            count = tf1.size(own_places)
            rows = tf1.reshape(component.sample(count, own), tf1.concat([[count * batch], event], axis=0))
            samples.append(tf1.gather(rows, batch * tf1.range(count) + own_entries))
        mixed = tf1.reshape(tf1.dynamic_stitch(places, samples), tf1.concat([shape, self.event_shape_tensor()], axis=0))
        mixed.set_shape(choices.shape.concatenate(self.event_shape))
        return mixed

    def _log_mixed(self, log_values: List[Tensor]) -> Tensor:
        log_weights = self._per_component(tf1.nn.log_softmax(self.cat.logits))
        return tf1.reduce_logsumexp(tf1.stack([weight + value for weight, value in zip(log_weights, log_values)]), 0)

    def _log_prob(self, x: Tensor) -> Tensor:
        return self._log_mixed([component.log_prob(x) for component in self.components])

    def _log_cdf(self, x: Tensor) -> Tensor:
        return self._log_mixed([component.log_cdf(x) for component in self.components])

    def _weighted(self, values: List[Tensor], event_rank: int) -> Tensor:
        weights = self._per_component(tf1.nn.softmax(self.cat.logits))
        for _ in range(event_rank):
            weights = [tf1.expand_dims(weight, -1) for weight in weights]
        return tf1.add_n([weight * value for weight, value in zip(weights, values)])

    def _mean(self) -> Tensor:
        return self._weighted([component.mean() for component in self.components], self._event_rank)

    @other_op_count
    def _variance(self) -> Tensor:
        mean = self._mean()
        spreads = [component.variance() + tf1.square(component.mean() - mean) for component in self.components]
        return self._weighted(spreads, self._event_rank)

    def entropy_lower_bound(self, name: str = "entropy_lower_bound") -> Tensor:
        with tf1.name_scope(name):
            return self._weighted([component.entropy() for component in self.components], 0)


class MixtureSameFamily(_Mixture):
    """A mixture whose components lie along the last batch axis of one distribution."""

    def __init__(
        self,
        mixture_distribution: Distribution,
        components_distribution: Distribution,
        validate_args: bool = False,
        allow_nan_stats: bool = True,
        name: str = "MixtureSameFamily",
    ) -> None:
        super().__init__(mixture_distribution, components_distribution, validate_args, allow_nan_stats, name)
        self.mixture_distribution, self.components_distribution = mixture_distribution, components_distribution
        self._event_sizes, self._count = self.event_shape_tensor(), size(mixture_distribution.logits, -1)

    def _batch_shape(self) -> TensorShape:
        return self._component.batch_shape[:-1]

    def _batch_shape_tensor(self) -> Tensor:
        return self._component.batch_shape_tensor()[:-1]

    def _sample_n(self, n: TensorLike, seed: Optional[int] = None) -> Tensor:
        """Sample all components and choose among them. As in TensorFlow, `seed` has no effect."""
        return self._chosen(self._component.sample(n), self._choice.sample(n), self._count)

    def _for_every_component(self, x: Tensor) -> Tensor:
        """Return `x` with an axis of size 1 before those of the event."""
        shape, axis = tf1.shape(x), x.shape.ndims - self._event_rank
        return tf1.reshape(x, tf1.concat([shape[:axis], [1], shape[axis:]], axis=0))

    def _log_mixed(self, log_values: Tensor) -> Tensor:
        return tf1.reduce_logsumexp(log_values + tf1.nn.log_softmax(self._choice.logits), -1)

    def _log_prob(self, x: Tensor) -> Tensor:
        return self._log_mixed(self._component.log_prob(self._for_every_component(x)))

    def _log_cdf(self, x: Tensor) -> Tensor:
        return self._log_mixed(self._component.log_cdf(self._for_every_component(x)))

    def _mean(self) -> Tensor:
        return self._over_components(self._aligned(self._choice.probs) * self._component.mean())

    def _variance(self) -> Tensor:
        weights = self._aligned(self._choice.probs)
        between = tf1.squared_difference(self._component.mean(), self._for_every_component(self._mean()))
        return self._over_components(weights * self._component.variance()) + self._over_components(weights * between)
