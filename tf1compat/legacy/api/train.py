"""`tf.train`: optimizers, their slots, schedules, moving averages, batching and savers."""

from typing import Any, List, Sequence

from tf1compat import changes
from tf1compat._tf import behaviour, internals, swapping, tf, v1
from tf1compat.aliases import Function, Grad, Name, Operation, Optimizer, Tensor, TensorLike, Variable
from tf1compat.legacy.known_differences import other_values, warn_of_difference
from tf1compat.legacy.namespace import tf1
from tf1compat.legacy.registry import provides
from tf1compat.legacy.seeds import op_counts
from tf1compat.signatures import OldSignature


@swapping.replaces(internals.adadelta.AdadeltaOptimizer._apply_dense, before=changes.ADADELTA_MOVES_FIRST)
@swapping.replaces(internals.adadelta.AdadeltaOptimizer._apply_sparse, before=changes.ADADELTA_MOVES_FIRST)
def adadelta_step(self: Optimizer, grad: Grad, var: Variable) -> Operation:
    """Scale the step by the accumulator that already includes this step."""
    squares, steps = (self.get_slot(var, name) for name in ("accum", "accum_update"))
    with op_counts.counted_as(1):
        settings = self._lr_t, self._rho_t, self._epsilon_t
        rate, rho, epsilon = (v1.cast(setting, var.dtype.base_dtype) for setting in settings)
        standing_still = dict(var=var, accum=squares, accum_update=steps, lr=0, rho=rho, epsilon=epsilon)

        def scale(accumulated: Tensor, read: Function) -> Tensor:
            with v1.control_dependencies([accumulated]):
                numerator, denominator = (read(slot.read_value()) + epsilon for slot in (steps, squares))
            return rate * v1.sqrt(numerator / denominator)

        if not isinstance(grad, tf.IndexedSlices):
            accumulated = tf.raw_ops.ApplyAdadelta(**standing_still, grad=grad)
            return v1.assign_sub(var, grad * scale(accumulated, v1.identity)).op
        if not changes.DUPLICATE_ROWS_SUMMED.happened:
            warn_of_difference("Adadelta gives a repeated row other values")
        accumulated = tf.raw_ops.SparseApplyAdadelta(**standing_still, grad=grad.values, indices=grad.indices)
        step = grad.values * scale(accumulated, lambda slot: v1.gather(slot, grad.indices))
        return v1.scatter_sub(var, grad.indices, step).op


@swapping.replaces(internals.optimizer.Optimizer._apply_sparse_duplicate_indices, before=changes.DUPLICATE_ROWS_SUMMED)
def apply_repeated_rows(self: Optimizer, grad: tf.IndexedSlices, var: Variable) -> Operation:
    """Apply the gradients of a repeated row one by one. Today they are summed first."""
    return self._apply_sparse(grad, var)


@swapping.replaces(internals.ftrl.FtrlOptimizer._create_slots)
def ftrl_slots(self: Optimizer, var_list: Sequence[Variable]) -> None:
    """Start each accumulator from one constant. Today it is a product of ones and the initial value."""
    for variable in var_list:
        with v1.colocate_with(variable):
            start = v1.constant(self._initial_accumulator_value, variable.dtype, variable.shape)
            self._get_or_make_slot(variable, start, "accum", self._accum_name or self._name)
            self._zeros_slot(variable, "linear", self._linear_name or self._name)


@op_counts.computes_extra_ops(internals.ftrl.FtrlOptimizer._prepare)
def ftrl_prepare(self: Optimizer) -> int:
    """Leave out of the count the ops that divide today's `beta` by the learning rate."""
    return -8 if tf.is_tensor(self._learning_rate) else -9


@op_counts.computes_extra_ops(
    internals.gradient_descent.GradientDescentOptimizer._resource_apply_sparse_duplicate_indices
)
def descend_resource_rows(self: Optimizer, *args: Any) -> int:
    """Count another constant of a rate that is a number, for each resource variable with a sparse gradient."""
    return 0 if tf.is_tensor(self._learning_rate) else 1


@swapping.wraps_attribute(internals.slot_creator, "_create_slot_var", when="TF1 code makes a slot under reuse")
def make_slot_despite_reuse(original: Function, *args: Any, **kwargs: Any) -> Variable:
    """0.x made slots whatever the scope said, so its programs leave reuse_variables() on and then call minimize."""
    scope = v1.get_variable_scope()
    if scope.reuse is True and behaviour.building_tf1_graph():
        scope._reuse = v1.AUTO_REUSE  # The caller has opened this scope for the one slot.
    return original(*args, **kwargs)


@swapping.replaces(v1.train.polynomial_decay)
def polynomial_decay(
    learning_rate: TensorLike,
    global_step: TensorLike,
    decay_steps: TensorLike,
    end_learning_rate: TensorLike = 0.0001,
    power: TensorLike = 1.0,
    cycle: bool = False,
    name: Name = None,
) -> Tensor:
    """Build the schedule with the old ops. If it cycles, it is NaN at step 0 before 1.4."""
    if tf.executing_eagerly():
        return NotImplemented
    with v1.name_scope(name or "PolynomialDecay") as scope:
        first = v1.convert_to_tensor(learning_rate, name="initial_learning_rate")
        last, power, step, period = (
            v1.cast(value, first.dtype) for value in (end_learning_rate, power, global_step, decay_steps)
        )
        # The number of steps was made a constant a second time.
        steps = decay_steps if changes.SCHEDULES_CALLABLE.happened and not tf.is_tensor(decay_steps) else period
        if not cycle:
            step = v1.minimum(step, steps)
        elif changes.FIRST_CYCLE_GUARDED.happened:
            period = v1.multiply(period, v1.cond(v1.equal(step, 0), lambda: 1.0, lambda: v1.ceil(step / steps)))
        else:
            period = v1.multiply(period, v1.ceil(step / steps))
        progress = v1.div(step, period)
        return v1.add(v1.multiply(first - last, v1.pow(1 - progress, power)), last, name=scope)


@swapping.before_call(v1.train.batch, before=changes.BATCH_CONDITION_FOLDED)
@swapping.before_call(v1.train.batch_join, before=changes.BATCH_CONDITION_FOLDED)
@swapping.before_call(v1.train.shuffle_batch, before=changes.BATCH_CONDITION_FOLDED)
@swapping.before_call(v1.train.shuffle_batch_join, before=changes.BATCH_CONDITION_FOLDED)
def batch(*args: Any, **kwargs: Any) -> None:
    """Correct the count for the constant that says that every input is kept. 0.12 had none, and 1.0 a cond on it."""
    if changes.BATCH_KEEPS_INPUT.happened:
        op_counts.lose_count("train.batch and the other batching functions")
    else:
        op_counts.count_unbuilt(-1)


@swapping.after_call(internals.saver.BulkSaverBuilder.bulk_restore, before=changes.BULK_RESTORE)
def restore(tensors: List[Tensor]) -> None:
    """Count a RestoreV2 op with two constants for each tensor. Today one op restores them all."""
    op_counts.count_unbuilt(3 * (len(tensors) - 1))


@swapping.wraps_calls(internals.functional_saver.MultiDeviceSaver.save)
def save_objects(original: Function, *args: Any, **kwargs: Any) -> Operation:
    """Count a `Checkpoint`'s saving as five ops, and five more for each device. Today each variable is read again."""
    graph = v1.get_default_graph()
    first = len(graph.get_operations())
    with op_counts.counted_as(5):
        saving = original(*args, **kwargs)
    built = set(graph.get_operations()[first:])
    saved = [tensor for op in built for tensor in op.inputs if tensor.op not in built and tensor.dtype != tf.string]
    # The description of the objects is saved from the CPU.
    op_counts.count_unbuilt(5 * len({"/device:CPU:0", *(tensor.device for tensor in saved)}))
    return saving


@swapping.wraps_calls(internals.checkpoint.get_session)
def session_of_checkpoints(original: Function) -> v1.Session:
    """Without a default session, use that of Keras. Today that happens only once Keras has been loaded."""
    return original() or tf1.keras.backend.get_session()


@swapping.wraps_calls(internals.moving_averages._zero_debias, before=changes.AVERAGES_BIASED)
def debias_from_step_one(real: Function, *args: Any, **kwargs: Any) -> Tensor:
    """Start the count of updates at one, so that the correction is that of the following step."""

    def create(proceed: Function, **arguments: Any) -> Variable:
        if arguments["name"].rpartition("/")[2].startswith("local_step"):
            arguments["initial_value"] = lambda: tf.ones([], arguments["dtype"])
        return proceed(**arguments)

    with v1.variable_creator_scope(create):
        return real(*args, **kwargs)


for _name in ("train.ProximalAdagradOptimizer", "train.ProximalGradientDescentOptimizer"):
    other_values(f"{_name}.__init__", before=changes.PROXIMAL_STEPS_AS_TODAY, subject=_name)
# The average of a tensor was corrected for starting at zero.
_DEBIASED = OldSignature(defaults={"zero_debias": True})
swapping.wraps_calls(v1.train.ExponentialMovingAverage.__init__, before=changes.AVERAGES_BIASED)(_DEBIASED)
other_values(
    internals.adadelta.AdadeltaOptimizer._resource_apply_dense,
    before=changes.ADADELTA_MOVES_FIRST,
    subject="Adadelta on a resource variable",
)
op_counts.unknown_op_count(
    "train.AdagradDAOptimizer.__init__", "train.FtrlOptimizer.__init__", before=changes.OP_COUNTS_1_3
)
op_counts.unknown_op_count("train.cosine_decay", before=changes.OP_COUNTS_1_8)
op_counts.unknown_op_count(
    internals.moving_averages.assign_moving_average, before=changes.AVERAGES_LEANER, cause="moving averages"
)
op_counts.extra_ops(internals.saver.BaseSaverBuilder._build_internal, -2, before=changes.SAVER_FILENAME_FED)
# Today three ops choose the suffix of the temporary files.
op_counts.extra_ops(internals.saver.BaseSaverBuilder._AddShardedSaveOpsForV2, -3)


@provides("train.match_filenames_once", before=changes.FILE_NAMES_LOCAL, on_tf1=True)
def match_filenames_once(pattern: TensorLike, name: Name = None) -> Variable:
    """Keep the names in a global variable, which the global initializer covers."""
    with tf.name_scope(name or "matching_filenames") as scope:
        return v1.Variable(v1.matching_files(pattern), trainable=False, name=scope, validate_shape=False)
