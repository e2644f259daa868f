import warnings

import pytest

from tests.gradients.modes import MODES
from tf1compat import Tf1compatWarning
from tf1compat._tf import behaviour


@pytest.fixture(params=MODES)
def mode(request):
    return request.param


@pytest.fixture
def eagerly():
    with behaviour.eager_mode():
        yield


@pytest.fixture(autouse=True)
def no_unexpected_warning():
    with warnings.catch_warnings():
        warnings.simplefilter("error", Tf1compatWarning)
        yield
