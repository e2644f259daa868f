import pytest


@pytest.fixture(autouse=True)
def _never_store(monkeypatch, pytestconfig):
    """Check the stored values even under --tf1compat-store, which would replace them."""
    monkeypatch.setattr(pytestconfig.option, "tf1compat_store", False)
