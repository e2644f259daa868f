"""Old distributed programs run on TensorFlow's own gRPC runtime."""

from pathlib import Path


def test_two_workers_train_a_parameter_server_through_a_custom_gradient(cli):
    program = Path(__file__).parent / "programs" / "parameter_server.py"
    first, second = cli("run", program, env={"no_proxy": "127.0.0.1"}).answer

    # The true gradient of sign() is 0. Passed straight through, it is 1 for one worker and 2 for the other.
    assert first == {"weight": 100 - 5 * 1, "step": 5, "device": "/job:ps/task:0"}
    assert second == {"weight": 100 - 5 * 1 - 5 * 2, "step": 10, "device": "/job:ps/task:0"}
