"""Layers that keep the old names of their variables."""

import collections
import contextlib
import inspect

import keras
import tensorflow as tf

from tf1compat.port.support.variables import trainable_variables_of, variables_of

AUTO_REUSE = "auto"


class Scope:
    """The prefix of new variables' names, and the defaults that they get."""

    def __init__(self, name="", reuse=False, initializer=None, regularizer=None):
        self.name, self.reuse, self.initializer, self.regularizer = name, reuse, initializer, regularizer

    @property
    def original_name_scope(self):
        return f"{self.name}/"

    def reuse_variables(self):
        self.reuse = True

    def path(self, name):
        return f"{self.name}/{name}" if self.name else name


_scopes = [Scope()]
# How often each default name has been used.
_name_counts = collections.Counter()
_stores = []
# What may be reused, by its full name.
_reusable = {}


def current_scope():
    return _scopes[-1]


def unique_name(default):
    path = current_scope().path(default)
    _name_counts[path] += 1
    return default if _name_counts[path] == 1 else f"{default}_{_name_counts[path] - 1}"


@contextlib.contextmanager
def layer_scope(name, default_name=None, initializer=None, regularizer=None, reuse=None):
    """Put `name` before the names of the variables that are created inside. A `Scope` is entered again as it is."""
    outer = current_scope()
    if isinstance(name, Scope):
        base, path = name, name.name
    else:
        base, path = outer, outer.path(unique_name(default_name) if name is None else name).rstrip("/")
    _scopes.append(
        Scope(
            path, reuse or base.reuse or outer.reuse, initializer or base.initializer, regularizer or base.regularizer
        )
    )
    parent, _, last = path.rpartition("/")
    try:
        with (
            keras.name_scope(last, override_parent=parent) if path and path != outer.name else contextlib.nullcontext()
        ):
            yield _scopes[-1]
    finally:
        _scopes.pop()
        for inner in [inner for inner in _name_counts if path != outer.name and inner.startswith(f"{path}/")]:
            del _name_counts[inner]


class LayerStore:
    """Holds what the code in its `with` block creates, and hands the same back each time that the block is traced."""

    def __init__(self):
        self.created = {}
        self._scope = Scope(**vars(current_scope()))
        self._first_counts = None
        self._exits = []

    def __enter__(self):
        stack = contextlib.ExitStack()
        if self._first_counts is None:
            self._first_counts = _name_counts.copy()
        else:
            stack.callback(_set_counts, _name_counts.copy())
            _set_counts(self._first_counts)
        self._turns = collections.Counter()
        _stores.append(self)
        stack.callback(_stores.pop)
        stack.enter_context(layer_scope(self._scope))
        self._exits.append(stack)

    def __exit__(self, *exception):
        self._exits.pop().close()


def _set_counts(counts):
    _name_counts.clear()
    _name_counts.update(counts)


def find_or_create(name, create, reuse=None):
    """Return what has the name `name` in the current scope, creating it if there is none to reuse."""
    path = current_scope().path(name)
    created = _stores[-1].created if _stores else {}
    if path not in created:
        if not ((reuse or current_scope().reuse) and path in _reusable):
            with tf.init_scope():
                _reusable[path] = create()
        created[path] = _reusable[path]
    return created[path]


def once(create):
    """Return the result of `create()`, which is called only the first time that the `LayerStore` gets here."""
    if not _stores:
        return create()
    store, key = _stores[-1], (create.__code__, current_scope().name)
    store._turns[key] += 1
    key += (store._turns[key],)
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
        kind = tf.as_dtype(dtype or tf.float32)
        if initializer is None or callable(initializer):
            fill = initializer or (keras.initializers.GlorotUniform() if kind.is_floating else tf.zeros)
            value = fill(tf.TensorShape(shape).as_list(), dtype=kind)
        else:
            value = tf.convert_to_tensor(
                tf.get_static_value(initializer) if tf.is_symbolic_tensor(initializer) else initializer, dtype
            )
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
    for role in ("initializer", "regularizer"):
        if getattr(current_scope(), role) and "kernel_initializer" in inspect.signature(cls).parameters:
            kwargs.setdefault(f"kernel_{role}", getattr(current_scope(), role))
    return find_or_create(name, lambda: cls(*args, name=name.replace("/", "."), **kwargs), reuse)


def _snake_case(name):
    return "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in name.replace("D", "d")).lstrip(
        "_"
    )


class Block(keras.layers.Layer):
    """A Keras layer that takes any arguments, and passes them to `call` as they are.

    With a `name`, the names of its variables begin with that. Without one, it adds nothing to them.
    """

    def __init__(self, name=None):
        super().__init__(name=name.replace("/", ".") if isinstance(name, str) and name else None)
        self.scope_name = name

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
