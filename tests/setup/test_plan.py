"""What `setup` chooses. tests/pypi builds such environments."""

import pytest


def requirements(cli, write, files, *options):
    for name, text in files.items():
        write(f"my project/{name}", text)
    done = cli("setup", "--dry-run", *options, "my project")
    assert done.status == 0, done.stderr
    return [line.split()[0] for line in done.stdout.splitlines()], done.stderr


@pytest.mark.parametrize(
    "files, release",
    [
        ({}, "2.2.4"),
        ({"requirements.txt": "Keras==2.0.8\r\n"}, "2.0.8"),
        ({"requirements.txt": "keras>=2.3"}, "2.3.1"),
        ({"requirements.txt": "keras==2.9.0"}, "2.2.4"),
        ({"requirements.txt": "tensorflow-gpu==1.4.0"}, "2.1.6"),
        ({"environment.yml": "dependencies:\n  - keras=2.1.6=py36_0"}, "2.1.6"),
        ({"setup.py": "setup(install_requires=['keras<2'])"}, "1.2.2"),
    ],
)
def test_the_release_of_keras_follows_the_pins_and_the_date(cli, write, files, release):
    assert f"keras=={release}" in requirements(cli, write, {"train.py": "import keras\nkeras.Model()", **files})[0]


def test_only_what_is_declared_or_known_is_installed(cli, write, tmp_path):
    declared = (
        "python-speech==0.6\nunused==1\n--index-url http://elsewhere\nfar @ https://elsewhere/far.zip\nnetworkx==1.11"
    )
    files = {
        "train.py": "import os, cv2, speech, utils, guessed, far, networkx\nmain()",
        "utils.py": "",
        "requirements.txt": declared,
    }
    lines, messages = requirements(cli, write, files)
    assert lines == ["tf1compat", "opencv-python-headless", "decorator", "python-speech==0.6", "networkx==1.11"]
    assert "not installed: far, guessed" in messages
    assert not list(tmp_path.glob("*/.venv*"))


def test_the_old_environment_has_the_projects_own_releases(cli, write):
    files = {"train.py": "import tensorflow, pandas\nmain()", "requirements.txt": "tensorflow==1.4.1\npandas==0.21.0"}
    lines, _ = requirements(cli, write, files, "--old")
    assert lines[0] == "tensorflow==1.4.*" and "pandas==0.21.0" in lines


def test_an_existing_environment_is_left_alone(cli, write):
    write("train.py", "import os")
    kept = write("env/kept", "text")
    done = cli("setup", "-o", "env")
    assert done.status == 2 and "changes no environment" in done.stderr and kept.read_text() == "text"


@pytest.mark.tf2_only
@pytest.mark.parametrize("line", ["from keras.engine.topology import Layer", "import sonnet"])
def test_a_library_that_is_too_new_or_missing_gives_one_error(cli, write, line):
    done = cli("run", write("train.py", line))
    assert done.status == 2 and "`tf1compat setup`" in done.stderr and "Traceback" not in done.stderr
