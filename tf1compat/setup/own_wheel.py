"""Packing the tf1compat that is running as a wheel, since it is on no package index."""

import zipfile
from pathlib import Path

import tf1compat
from tf1compat.errors import InstallationError
from tf1compat.source.libraries import metadata

_WHEEL = "Wheel-Version: 1.0\nGenerator: tf1compat\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def write_own_wheel(folder: Path) -> Path:
    installed = next((found for found in metadata.distributions(name="tf1compat") if found.read_text("METADATA")), None)
    if installed is None:
        raise InstallationError("setup copies the installed tf1compat, and none is installed: pip install it first")
    package, stem = Path(tf1compat.__file__).parent, f"tf1compat-{installed.version}"
    path = folder / f"{stem}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for file in package.rglob("*"):
            if file.is_file() and "__pycache__" not in file.parts:
                wheel.write(file, file.relative_to(package.parent))
        for name in ("METADATA", "entry_points.txt"):
            wheel.writestr(f"{stem}.dist-info/{name}", installed.read_text(name) or "")
        wheel.writestr(f"{stem}.dist-info/WHEEL", _WHEEL)
        record = f"{stem}.dist-info/RECORD"
        wheel.writestr(record, "".join(f"{name},,\n" for name in [*wheel.namelist(), record]))
    return path
