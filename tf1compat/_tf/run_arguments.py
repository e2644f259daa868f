"""What the arguments of `Session.run` come to, and the ways to run a graph that go round it."""

import contextlib
import functools
from typing import Any, Callable, Dict, Iterator, List

from tf1compat._tf.private import require
from tf1compat._tf.sessions import BaseSession

_FetchMapper = require("verify", "tensorflow.python.client.session:_FetchMapper")
_expansions = require("verify", "tensorflow.python.client.session:_REGISTERED_EXPANSIONS")
_flatten_feeds = require("verify", "tensorflow.python.util.nest:flatten_dict_items")
require("verify", "tensorflow.python.client.session:BaseSession._make_callable_from_options")


def flat_fetches(graph: Any, fetches: Any) -> List[Any]:
    """Each tensor and op once, with sparse tensors and the like taken apart."""
    with graph.as_default():
        return list(_FetchMapper.for_fetch(fetches).unique_fetches())


def flat_feeds(graph: Any, feed_dict: Any) -> Dict[str, Any]:
    """The fed values, as given, by tensor name."""
    feeds = {}
    for key, value in _flatten_feeds(feed_dict or {}).items():
        expand = next(expansion[2] for expansion in _expansions if isinstance(key, expansion[0]))
        for part, part_value in expand(key, value):
            feeds[graph.as_graph_element(part, allow_operation=False).name] = part_value
    return feeds


def config_of(session: Any) -> Any:
    """The ConfigProto that the session was given, or None."""
    return session._config


@contextlib.contextmanager
def callables_through_run(on_other_way: Callable[[str], None]) -> Iterator[None]:
    """Make the callables that Keras trains with call `Session.run`; name any other way round it as it is taken."""
    names = ("_make_callable_from_options", "make_callable", "partial_run_setup")
    originals = from_options, make_callable, partial_run_setup = [getattr(BaseSession, name) for name in names]

    def callable_from_options(session: Any, options: Any) -> Any:
        if options.tensor_connection:
            on_other_way("a Keras function that is fed symbolic tensors")
            return from_options(session, options)
        feeds, fetches = list(options.feed), [list(options.fetch), list(options.target)]
        run_options = options.run_options if options.HasField("run_options") else None

        def call(*values: Any, run_metadata: Any = None) -> Any:
            return BaseSession.run(session, fetches, dict(zip(feeds, values)), run_options, run_metadata)[0]

        return call

    @functools.wraps(make_callable)
    def plain_callable(session: Any, fetches: Any, feed_list: Any = None, accept_options: bool = False) -> Any:
        made = make_callable(session, fetches, feed_list, accept_options)
        # With feeds, what TensorFlow makes calls `run` already.
        return made if feed_list else functools.partial(BaseSession.run, session, fetches)

    @functools.wraps(partial_run_setup)
    def partial(*args: Any, **kwargs: Any) -> Any:
        on_other_way("Session.partial_run")
        return partial_run_setup(*args, **kwargs)

    for name, method in zip(names, (callable_from_options, plain_callable, partial)):
        setattr(BaseSession, name, method)
    try:
        yield
    finally:
        for name, method in zip(names, originals):
            setattr(BaseSession, name, method)
