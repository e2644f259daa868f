"""Verifying a whole program: its main process, and the children that it starts or forks."""

import contextlib
import os
import pickle
from typing import Any, Dict, Iterator, Optional

from tf1compat.child_processes import Exchange, Member
from tf1compat.importer import installation
from tf1compat.verify.report import VerifyOptions, VerifyReport

#: The contexts that last as long as a child process does.
_for_life = contextlib.ExitStack()


@contextlib.contextmanager
def verifying(options: VerifyOptions, report: VerifyReport) -> Iterator[None]:
    """Check all that the program runs during the block, from the moment at which it has imported TensorFlow."""
    exchange = Exchange()
    # A child is never stopped, since its parent may wait for it.
    with exchange.inviting(f"{__name__}:verify_child", {"options": options._replace(stop=False)}):
        with contextlib.ExitStack() as contexts:
            _Process(exchange, options, report, os.getpid()).start_later(contexts)
            yield
        for _, message in exchange.messages():
            report.add_child(pickle.loads(message))


def verify_child(exchange: Exchange, task: Dict[str, Any]) -> None:
    _Process(exchange, VerifyOptions(*task["options"]), VerifyReport(), None).start_later(_for_life)


class _Process:
    """The verification in one process and its forks. All but the `main` one leave their reports in the exchange."""

    def __init__(self, exchange: Exchange, options: VerifyOptions, report: VerifyReport, main: Optional[int]) -> None:
        self._exchange, self._options, self._report, self._main = exchange, options, report, main
        self._members: Dict[int, Member] = {}

    def start_later(self, contexts: contextlib.ExitStack) -> None:
        def start() -> None:
            from tf1compat.verify.verifier import Verifier

            options = self._options if os.getpid() == self._main else self._options._replace(stop=False)
            verifier = Verifier(options, self._report, self._leave_report)
            os.register_at_fork(after_in_child=verifier.continue_in_fork)
            contexts.enter_context(verifier.watching())

        installation.when_tensorflow_starts(start)

    def _leave_report(self) -> None:
        process = os.getpid()
        if process != self._main:
            with contextlib.suppress(FileNotFoundError):  # The verification is over.
                if process not in self._members:
                    self._members[process] = self._exchange.join()
                self._members[process].leave(pickle.dumps(self._report))
