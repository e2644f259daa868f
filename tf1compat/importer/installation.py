"""Turning the emulation on for this process."""

import contextlib
import gc
import os
import sys
import threading
import warnings
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from typing import Callable, Iterator, List, Optional

from tf1compat import changes, locations, versions
from tf1compat.errors import InstallationError, KnownDifferenceWarning, Tf1compatWarning
from tf1compat.importer import by_path, children, old_protobuf
from tf1compat.importer.classify import ModuleClassifier
from tf1compat.importer.hook import ImportHook
from tf1compat.importer.loading import OldSourceFinder
from tf1compat.importer.settings import Settings
from tf1compat.old_libs.numpy import arithmetic
from tf1compat.source import releases

_settings = Settings()
_hook: Optional[ImportHook] = None
_started = False
_starting = threading.RLock()
_waiting: List[Callable[[], None]] = []


def apply(settings: Settings) -> None:
    """Put `settings` in force. TensorFlow is not imported until old code asks for it.

    That leaves a script free to set `CUDA_VISIBLE_DEVICES` and the like first, as many do.
    """
    global _hook, _settings
    versions.select(settings.version)
    _settings = settings
    if settings.strict:
        warnings.simplefilter("error", Tf1compatWarning)
    if not settings.verbose:
        os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
        if not sys.warnoptions:  # Python shows these for a script, and NumPy has one for much of what old code does.
            warnings.filterwarnings("ignore", category=DeprecationWarning, module="__main__")
    # With this on, some ops give other results. `speed.kernels` uses oneDNN where only the rounding changes.
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1" if settings.fast else "0")
    children.pass_on(settings)
    releases.use_old_libraries()

    if _hook is None:
        _hook = hook = ImportHook(start_tensorflow, _start_numpy)
        OldSourceFinder(PathFinder, _is_users_source, current_settings).attach(when="the user's own module is imported")
        by_path.attach(lambda: hook.classifier, current_settings)
        old_protobuf.attach()
    _hook.classifier = ModuleClassifier(settings)
    if _started:
        _configure_namespace()


def is_installed() -> bool:
    return _hook is not None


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

        _start_numpy(tensorflow_is_loaded=True)
        if IS_TF1 and versions.current() != versions.DEFAULT:
            locations.warn(
                KnownDifferenceWarning(
                    f"on real TensorFlow 1.15, emulating {versions.current()} restores its names and signatures, "
                    "but the ops, formulas and seeds stay those of 1.15. Run on TensorFlow 2 to get them too."
                )
            )
        if not _settings.verbose:
            behaviour.hide_deprecation_notices()
        behaviour.switch_to_tf1()
        old_protobuf.restore_labels()
        if not IS_TF1:
            from tf1compat._tf.v2.deferred_functions import defer_functions

            defer_functions()
        if not _settings.fast:
            behaviour.multiply_in_full_precision()
        from tf1compat.session import arguments, handlers
        from tf1compat.speed import run_cache, twins

        handlers.add(handlers.Priority.MIXED_LISTS, arguments.accept_mixed_lists)
        if _settings.cache_runs:
            handlers.add(handlers.Priority.CACHE, run_cache.run_through_cache)
            twins.give_twins_to_keras()
        _configure_namespace()
        _started = True
        while _waiting:
            _waiting.pop(0)()


def _is_users_source(spec: ModuleSpec) -> bool:
    is_source = type(spec.loader) is SourceFileLoader
    return is_source and _hook is not None and _hook.classifier.is_users_module(spec.name, str(spec.origin))


def _start_numpy(tensorflow_is_loaded: bool = False) -> None:
    try:
        arithmetic.restore_old_rules(tensorflow_is_loaded)
    except InstallationError:
        if not _settings.any_numpy:
            raise


def _configure_namespace() -> None:
    from tf1compat.legacy import ambiguity, namespace

    namespace.hide(_settings.probed_names if changes.VERSION_1.happened else ())
    ambiguity.version_is_a_guess = not _settings.given_version


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """Pause the garbage collector, and then exempt all objects. TensorFlow's import makes many that live for good."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        if was_enabled:
            gc.enable()
