"""Builds and uses a vocabulary of 100,000 words, and prints the CPU seconds that each step takes.

Run it on Python 2.7, on Python 3, and with `tf1compat run --python2`.
"""

import collections
import random
import time
import timeit

cpu_time = getattr(time, "process_time", None) or time.clock
generator = random.Random(0)
words = [str(generator.random())[2:10] for _ in range(100000)]
text = words * 10
lines = [" ".join(text[start : start + 20]) for start in range(0, len(text), 20)]
vocabulary = dict(zip(words, range(len(words))))

STEPS = [
    ("count 1,000,000 words", lambda: collections.Counter(text)),
    ("count them, and most_common()", lambda: collections.Counter(text).most_common()),
    ("list(set(words))", lambda: list(set(text))),
    ("vocabulary[word]", lambda: [vocabulary[word] for word in text]),
    ("vocabulary.get(word)", lambda: [vocabulary.get(word) for word in text]),
    ("word in vocabulary", lambda: [word in vocabulary for word in text]),
    ("line.split()", lambda: [line.split() for line in lines]),
]
for name, step in STEPS:
    print(name.ljust(32) + str(round(min(timeit.repeat(step, timer=cpu_time, number=1, repeat=7)), 2)))
