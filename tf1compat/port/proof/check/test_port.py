"""The test that pytest finds."""

from tf1compat.port.proof.check.running import run_all


def test_the_port_computes_what_the_old_program_did() -> None:
    findings = run_all()
    faults = [f"{file}:{line}: {text}" for found in findings for file, line, text in found["faults"]]
    assert not faults, "\n".join([*faults, *(found["errors"] for found in findings if found["faults"])])
    assert sum(found["compared"].get("steps", 0) for found in findings) > 0
