"""Layers that keep the old names of their variables."""

import collections
import contextlib
import copy
import functools
import inspect
import re
import types

import keras
import tensorflow as tf

from tf1compat.port.support.variables import trainable_variables_of, variables_of

AUTO_REUSE = "auto"


class Scope:
    """The prefix of new variables' names, and the defaults that they get."""

    holds_no_variables = True

    def __init__(self):
        self.name, self.reuse, self.initializer, self.regularizer, self.dtype = "", False, None, None, None
        # How often each default name has been used since the scope was entered.
        self.counts = collections.Counter()
        # What all the scopes of one model share.
        self.model = types.SimpleNamespace(by_name={}, tracked=[], global_step=None)

    @property
    def original_name_scope(self):
        return f"{self.name}/"

    def reuse_variables(self):
        self.reuse = True

    def set_initializer(self, initializer):
        self.initializer = initializer

    def path(self, name):
        return f"{self.name}/{name}" if self.name else name

    def __str__(self):
        return self.name


_scopes = [Scope()]
_stores = []


def current_scope():
    return _scopes[-1]


def start_new_model():
    """Forget the names of the variables that have been made so far, and the global step."""
    _scopes[-1] = Scope()


def tracked(holder):
    """Return a variable, a layer or an optimizer, which `tracked_so_far` will list from now on."""
    current_scope().model.tracked.append(holder)
    return holder


def tracked_so_far():
    model = current_scope().model
    return [model.global_step, *model.tracked]


def get_global_step(graph=None):
    """Return the variable that counts the model's training steps."""
    if current_scope().model.global_step is None:
        with tf.init_scope():
            as_global_step(tf.Variable(0, False, name="global_step", dtype=tf.int64))
    return current_scope().model.global_step


def as_global_step(variable):
    current_scope().model.global_step, variable.path = variable, "global_step"
    return variable


def unique_name(default):
    counts = current_scope().counts
    counts[default] += 1
    return default if counts[default] == 1 else f"{default}_{counts[default] - 1}"


@contextlib.contextmanager
def layer_scope(name, default_name=None, initializer=None, regularizer=None, reuse=None, dtype=None):
    """Put `name` before the names of the variables that are created inside. A `Scope` is entered again as it is."""
    outer = current_scope()
    scope = copy.copy(name if isinstance(name, Scope) else outer)
    if not isinstance(name, Scope):
        scope.name = outer.path(unique_name(default_name) if name is None else name).rstrip("/")
    scope.counts = outer.counts.copy() if scope.name == outer.name else collections.Counter()
    scope.reuse, scope.dtype = reuse or scope.reuse or outer.reuse, dtype or scope.dtype
    scope.initializer = scope.initializer if initializer is None else initializer
    scope.regularizer = regularizer or scope.regularizer
    with _entered(scope):
        yield scope


@contextlib.contextmanager
def _entered(scope):
    parent, _, last = scope.name.rpartition("/")
    is_new = scope.name and scope.name != current_scope().name
    _scopes.append(scope)
    try:
        with keras.name_scope(last, override_parent=parent) if is_new else contextlib.nullcontext():
            yield
    finally:
        _scopes.pop()


class LayerStore:
    """Holds what the code in its `with` block creates, and hands the same back each time that the block is traced."""

    def __init__(self):
        self.created = {}
        self._scope = copy.copy(current_scope())
        self._first_counts = None
        self._exits = []
        tracked(self)

    def __enter__(self):
        scope = copy.copy(self._scope)
        if self._first_counts is None:
            self._first_counts = scope.counts.copy()
        else:
            scope.counts = self._first_counts.copy()
        self.turns = collections.Counter()
        stack = contextlib.ExitStack()
        _stores.append(self)
        stack.callback(_stores.pop)
        stack.enter_context(_entered(scope))
        self._exits.append(stack)

    def __exit__(self, *exception):
        self._exits.pop().close()


def make_template(name_, func_, **fixed):
    """Return `func_` with variables of its own, which all calls share."""
    with layer_scope(None, name_):
        store = LayerStore()

    def call(*args, **kwargs):
        if _stores:
            _stores[-1].created[id(store)] = store
        with store:
            return func_(*args, **fixed, **kwargs)

    return functools.wraps(func_)(call)


def find_or_create(name, create, reuse=None):
    """Return what has the name `name` in the current scope, creating it if there is none to reuse."""
    path = current_scope().path(name)
    created = _stores[-1].created if _stores else {}
    if path not in created:
        by_name = current_scope().model.by_name
        if not ((reuse or current_scope().reuse) and path in by_name):
            with tf.init_scope():
                by_name[path] = tracked(create())
        created[path] = by_name[path]
    return created[path]


def once(create):
    """Return the result of `create()`, which is called only the first time that the `LayerStore` gets here."""
    if not _stores:
        return create()
    store, key = _stores[-1], (create.__code__, current_scope().name)
    store.turns[key] += 1
    key += (store.turns[key],)
    if key not in store.created:
        with tf.init_scope():
            store.created[key] = create()
    return store.created[key]


def get_variable(
    name,
    shape=None,
    dtype=None,
    initializer=None,
    regularizer=None,
    trainable=True,
    collections=None,
    constraint=None,
    **_,
):
    """Return the variable that has `name` in the current scope, creating it if there is none to reuse."""
    scope = current_scope()
    initializer = scope.initializer if initializer is None else initializer
    initializer = initializer() if inspect.isclass(initializer) else initializer

    def create():
        kind = tf.as_dtype(dtype or scope.dtype or tf.float32)
        if initializer is None or callable(initializer):
            fill = initializer or (keras.initializers.GlorotUniform() if kind.is_floating else tf.zeros)
            value = fill(tf.TensorShape(shape).as_list(), dtype=kind) if shape is not None else fill()
            value = tf.convert_to_tensor(value, kind)
        else:
            is_symbolic = tf.is_symbolic_tensor(initializer)
            value = tf.convert_to_tensor(tf.get_static_value(initializer) if is_symbolic else initializer, dtype)
        with tf.name_scope(f"{scope.name}/") if scope.name else contextlib.nullcontext():
            variable = tf.Variable(value, trainable is not False, name=name, constraint=constraint)
        variable.path, variable.collections = scope.path(name), collections or ()
        variable.regularizer = regularizer or scope.regularizer
        return variable

    return find_or_create(name, create)


def get_layer(cls, *args, name=None, reuse=None, **kwargs):
    """Return the layer that has `name` in the current scope, creating it if there is none to reuse."""
    default = getattr(cls, "default_name", None) or _snake_case(cls.__name__)
    name = (
        name.name.rpartition("/")[2]
        if isinstance(name, Scope)
        else name or (default if reuse else unique_name(default))
    )
    kwargs = {key: value for key, value in kwargs.items() if value is not None or not key.endswith("_initializer")}
    if "kernel_initializer" in inspect.signature(cls).parameters:
        scope = current_scope()
        kwargs.setdefault("kernel_initializer", scope.initializer or "glorot_uniform")
        for key in ("kernel_regularizer", "bias_regularizer"):
            kwargs[key] = kwargs.get(key) or scope.regularizer
    return find_or_create(name, lambda: cls(*args, name=name.replace("/", "."), **kwargs), reuse)


def _snake_case(name):
    return re.sub(r"(?<=[a-zD])(?=[A-Z][a-z])", "_", name).lower()


class Block(keras.layers.Layer):
    """A Keras layer that takes any arguments, and passes them to `call` as they are.

    With a `name`, the names of its variables begin with that. Without one, it adds nothing to them.
    """

    def __init__(self, name=None):
        super().__init__(name=name.replace("/", ".") if isinstance(name, str) and name else None)
        self.scope_name = name
        tracked(self)

    def __setattr__(self, name, value):
        # Keras would keep a copy of a list or a dict, so `variables` looks through the attributes instead.
        (object.__setattr__ if "scope_name" in vars(self) else keras.layers.Layer.__setattr__)(self, name, value)

    def __call__(self, *args, **kwargs):
        with layer_scope(self.scope_name) if self.scope_name else contextlib.nullcontext():
            if not self.built and type(self).build is not keras.layers.Layer.build:
                given = inspect.signature(self.call).bind(*args, **kwargs).arguments
                wanted = inspect.signature(type(self).build).parameters
                with tf.init_scope():
                    type(self).build(
                        self,
                        **{
                            f"{key}_shape": tf.TensorShape(value.shape)
                            for key, value in given.items()
                            if f"{key}_shape" in wanted
                        },
                    )
            self.built = True
            return self.call(*args, **kwargs)

    @property
    def variables(self):
        return variables_of(self)

    @property
    def trainable_variables(self):
        return trainable_variables_of(self)

    weights, trainable_weights = variables, trainable_variables
