"""Verifying a function in this process, as `tf1compat verify` does a script."""

import sys

import numpy as np

import tf1compat.v1 as tf
from tf1compat._tf.behaviour import tf1_graph
from tf1compat.verify.output import TextReport
from tf1compat.verify.report import CLAIMS, Verdict, VerifyOptions, VerifyReport
from tf1compat.verify.verifier import Verifier


def run(program):
    with tf1_graph():
        tf.set_random_seed(7)
        return program()


def verify(program, **options):
    """The report, and what the program returned."""
    report = VerifyReport()
    with Verifier(VerifyOptions(**{"runs": 2, **options}), report).watching():
        return report, run(program)


def text(report):
    return str(TextReport(report, ""))


def agreed(report):
    """How many forward values, gradients and updates agree."""
    return tuple(len(report.having(Verdict.AGREE, Verdict.ROUNDING, claim=claim)) for claim in CLAIMS)


def skipped(report):
    return [*(entry for it in report.runs for entry in it.skipped()), *report.omissions.items()]


def races(report):
    return [race for it in report.runs for race in it.races]


def numbers(*shape, dtype=np.float32):
    return np.random.RandomState(sum(shape)).randn(*shape).astype(dtype)


def steps(fetches, feeds=None, count=3):
    """The results of running `fetches` a few times, and then the variables."""
    with tf.Session() as session:
        session.run([tf.global_variables_initializer(), tf.local_variables_initializer(), tf.tables_initializer()])
        return [session.run(fetches, feeds) for _ in range(count)], session.run(tf.global_variables())


def train(loss, feeds=None):
    return steps([loss, tf.train.GradientDescentOptimizer(0.1).minimize(loss)], feeds)


def next_line():
    return sys._getframe(1).f_lineno + 1
