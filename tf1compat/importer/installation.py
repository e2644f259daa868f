"""Turning the emulation on for this process."""

import contextlib
import dataclasses
import gc
import os
import threading
import warnings
from typing import Any, Callable, Iterable, Iterator, List, Optional, Tuple, Union

from tf1compat import emulation, locations
from tf1compat.errors import KnownDifferenceWarning, Tf1compatWarning
from tf1compat.importer import children
from tf1compat.importer.hook import ImportHook
from tf1compat.importer.settings import Settings
from tf1compat.importer.sides import Sides
from tf1compat.importer.sources import OldSourceFinder

_settings = Settings()
_hook: Optional[ImportHook] = None
_finder = OldSourceFinder()
_started = False
_starting = threading.RLock()
_waiting: List[Callable[[], None]] = []


def install(
    emulate: Optional[str] = None,
    *,
    legacy: Iterable[str] = (),
    modern: Iterable[str] = (),
    strict: Optional[bool] = None,
    python2: Optional[bool] = None,
    fast: Optional[bool] = None,
    cache_runs: Optional[bool] = None,
    verbose: Optional[bool] = None,
) -> None:
    """From now on, give old code the old TensorFlow API in graph mode, here and in child processes.

    Call it before `import tensorflow`. Calling it again changes only the options that are given.

    Args:
        emulate: The version to behave like, "0.12" to "1.15". Default: `TF1COMPAT_EMULATE`, else "1.15".
        legacy: Packages or modules that get the old API, whatever they look like.
        modern: Packages or modules that get the real TensorFlow.
        strict: Turn tf1compat's warnings into errors.
        python2: Read the old modules imported from now on as Python 2.
        fast: Allow speed-ups that may change rounding or scheduling.
        cache_runs: False sends every `Session.run` down TensorFlow's own path.
        verbose: Keep TensorFlow's deprecation notices and start-up log.
    """
    given = dict(emulate=emulate, strict=strict, python2=python2, fast=fast, cache_runs=cache_runs, verbose=verbose)
    changes: Any = {name: value for name, value in given.items() if value is not None}
    legacy, modern = _names(legacy), _names(modern)
    changes["legacy"] = _names(it for it in _settings.legacy + legacy if it not in modern)
    changes["modern"] = _names(it for it in _settings.modern + modern if it not in legacy)
    apply(dataclasses.replace(_settings, **changes))


def load_ipython_extension(shell: Any) -> None:
    """`%load_ext tf1compat`."""
    install()


def install_inherited() -> None:
    settings = children.inherited()
    if settings is not None:
        apply(settings)


def apply(settings: Settings) -> None:
    """Put `settings` in force. TensorFlow is not imported until old code asks for it.

    That leaves a script free to set `CUDA_VISIBLE_DEVICES` and the like first, as many do.
    """
    global _hook, _settings
    emulation.select(settings.emulate or emulation.current())
    _settings = settings
    if settings.strict:
        warnings.simplefilter("error", Tf1compatWarning)
    if not settings.verbose:
        os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    # oneDNN rounds differently from the kernels that old TensorFlow used.
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1" if settings.fast else "0")
    children.pass_on(settings)

    if _hook is None:
        _hook = ImportHook(start_tensorflow)
        _hook.attach()
        _finder.attach()
    _hook.sides = _finder.sides = Sides(settings)
    _finder.python2 = settings.python2


def current_settings() -> Settings:
    return _settings


def when_tensorflow_starts(callback: Callable[[], None]) -> None:
    """Call `callback` once old code has imported TensorFlow, or now if it already has."""
    if _started:
        callback()
    else:
        _waiting.append(callback)


def start_tensorflow() -> None:
    """Import TensorFlow and switch it to TF1 behaviour, once."""
    global _started
    with _starting:
        if _started:
            return
        with _collector_paused():
            from tf1compat._tf import IS_TF1, behaviour

        if IS_TF1 and emulation.current() != emulation.DEFAULT:
            locations.warn(
                KnownDifferenceWarning(
                    f"on real TensorFlow 1.15, emulating {emulation.current()} restores its names and signatures, "
                    "but the ops, formulas and seeds stay those of 1.15. Run on TensorFlow 2 to get them too."
                )
            )
        if not _settings.verbose:
            behaviour.hide_deprecation_notices()
        behaviour.switch_to_tf1()
        if _settings.cache_runs:
            from tf1compat.session import cache

            cache.enable(_settings.fast)
        import tf1compat.legacy.namespace  # noqa: F401

        _started = True
        while _waiting:
            _waiting.pop(0)()


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """TensorFlow's import makes a great many objects that live for good. Searching them for garbage is wasted time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        if was_enabled:
            gc.enable()


def _names(names: Union[str, Iterable[str]]) -> Tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(dict.fromkeys(names))
