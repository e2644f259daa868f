"""Say what happened to a name of the old API, and where tf1compat restores it.

It lists the releases that had the name, how they differed, what it is today, and the file and line of each
part of its shim. Exit status: 0 explained, 2 no TensorFlow has that name.
"""

import argparse


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="a name as old code writes it, such as tf.nn.dropout")


def execute(options: argparse.Namespace) -> int:
    from tf1compat.importer import installation
    from tf1compat.importer.settings import Settings

    # Some patches are made only when a program starts.
    installation.apply(Settings(any_numpy=True))
    installation.start_tensorflow()
    from tf1compat.explain import explanation, output

    print(output.as_text(explanation.explain(options.name)))
    return 0
