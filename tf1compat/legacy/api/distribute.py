"""`tf.distribute` and `tf.train.Server`."""

from typing import Optional

from tf1compat import patching
from tf1compat._tf import IS_TF1, swapping, tf, v1
from tf1compat.aliases import Function, Message, Nested


@swapping.replaces(v1.train.Server.create_local_server)
def create_local_server(config: Optional[Message] = None, start: bool = True) -> v1.train.Server:
    """Name the job "local", which programs write in their devices. Today it is "localhost"."""
    return v1.train.Server({"local": ["localhost:0"]}, protocol="grpc", config=config, start=start)


def experimental_run_v2(
    strategy: tf.distribute.Strategy, fn: Function, args: Nested = (), kwargs: Nested = None
) -> Nested:
    return strategy.run(fn, args, kwargs)


if not IS_TF1:
    for _strategy in (v1.distribute.Strategy, tf.distribute.Strategy):
        patching.restore_member(_strategy, "experimental_run_v2", experimental_run_v2)
