# -*- coding: utf-8 -*-
import ConfigParser
import cPickle as pickle
import json
import Queue
import string
import sys
from itertools import izip
from StringIO import StringIO

import numpy as np
import tensorflow as tf

import toolbox

reload(sys)
sys.setdefaultencoding("utf-8")
answers = {}


class Meter(object):
    def __init__(self):
        self.__total, self.left = 7, 2

    def __div__(self, other):
        return "own division"

    def halve(self):
        self.__total /= 2
        return self.__total

    def __iter__(self):
        return self

    def next(self):
        if not self.left:
            raise StopIteration
        self.left -= 1
        return self.left


def area((width, height), scale=1):
	if scale <> 1:
                return width * height * scale
	return width * height


calls = []
def key():
    calls.append(1)
    return 0

counts, whole, floats = [7], np.array([7, -7]), np.array([7.0])
counts[key()] /= 2
whole /= 2
same = floats
floats /= 2
answers["division"] = [7 / 2, -7 / 2, 7 / 2.0, counts, len(calls), whole.tolist(), same.tolist(), Meter() / 2,
                       Meter().halve(), (np.arange(4) / 2).tolist(), toolbox.half(5), toolbox.random.THIRD]
answers["tensors"] = [value.tolist() for value in tf.Session().run([tf.constant([7, -7]) / 2, 7 / tf.constant(2.0)])]
answers["dimension"] = int(tf.zeros([7]).get_shape()[0] / 2)
answers["lists"] = [range(2) + range(1), map(abs, [-1]) + zip("a", "b"), filter(None, (0, 1)), {1: 2}.keys()[0],
                    list(xrange(2)), list(izip([1], [2])), map(None, [1, 2], [3]), reduce(max, [1, 2]), list(Meter())]
order = [1, 3, 2]
order.sort(lambda a, b: cmp(b, a))
answers["order"] = [order, sorted("aB", cmp=cmp, key=str.lower)]
answers["rounding"] = [round(0.5), round(2.5), round(-1.5), round(2.675, 2), repr(round(3))]
answers["syntax"] = [area((2, 3), 2), `12`, 0755, 3L, ur"\d", {1: 2}.has_key(1), isinstance("a", basestring),
                     [k for k, v in {1: 2}.iteritems()], iter([5]).next(), "é".decode("utf-8"), sys.maxint > 0]
try:
    raise ValueError, "old raise"
except ValueError, error:
    answers["error"] = [str(error), sys.exc_info()[2].tb_lineno]

text = StringIO()
print >> text, "a", 1
with open("stored.pickle", "w") as stored:
    pickle.dump([1], stored)
answers["library"] = [text.getvalue(), pickle.load(open("stored.pickle")), Queue.Queue().empty(), string.lowercase[:2],
                      ConfigParser.RawConfigParser().sections(), toolbox.random.WHERE]
print json.dumps(answers, sort_keys=True)
