"""List what would stop old code from running, without running it.

It reads .py files and notebooks, and reports the blockers, the custom gradients, the TensorFlow version
that the code was written for, and the command to run it. Exit status: 0 no blockers, 1 blockers, 2 bad input.
"""

import argparse


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="+", help="a script, a notebook or a folder of them")
    parser.add_argument("--emulate", metavar="VERSION", help="check for this TensorFlow (default: the one found)")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")


def execute(options: argparse.Namespace) -> int:
    from tf1compat.check import report, survey

    found = survey.check(options.paths, options.emulate)
    print(report.as_json(found) if options.json else report.as_text(found))
    return 1 if found.blockers else 0
