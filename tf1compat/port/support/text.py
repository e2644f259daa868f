"""Turning texts into rows of word numbers."""

import collections
import pickle
import re

import numpy as np

# An acronym, one hump of a CamelCase word, or a word with its hyphens and apostrophes.
_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z][a-z]+(?=[A-Z])|[-'\w]+")


def tokenizer(documents):
    return map(_WORD.findall, documents)


class CategoricalVocabulary:
    """Numbers words from 1. Any other word is 0."""

    def __init__(self, words=()):
        self._reverse_mapping = ["<UNK>", *words]
        self._mapping = {word: number for number, word in enumerate(self._reverse_mapping)}

    def __len__(self):
        return len(self._mapping)

    def get(self, word):
        return self._mapping.get(word, 0)

    def reverse(self, number):
        return self._reverse_mapping[number]


class VocabularyProcessor:
    """Turns documents into word numbers, cut or padded with zeros to one length."""

    def __init__(self, max_document_length, min_frequency=0, tokenizer_fn=None):
        self.max_document_length, self.min_frequency = max_document_length, min_frequency
        self.vocabulary_, self._tokenizer = CategoricalVocabulary(), tokenizer_fn or tokenizer

    def fit(self, raw_documents):
        counts = collections.Counter(word for document in self._tokenizer(raw_documents) for word in document)
        words = [word for word, count in counts.items() if count > self.min_frequency and word != "<UNK>"]
        if self.min_frequency > 0:
            words.sort(key=lambda word: (-counts[word], word))
        self.vocabulary_ = CategoricalVocabulary(words)
        return self

    def transform(self, raw_documents):
        for words in self._tokenizer(raw_documents):
            numbers = [self.vocabulary_.get(word) for word in list(words)[: self.max_document_length]]
            yield np.array(numbers + [0] * (self.max_document_length - len(numbers)), np.int64)

    def fit_transform(self, raw_documents):
        return self.fit(raw_documents).transform(raw_documents)

    def reverse(self, documents):
        return (" ".join(map(self.vocabulary_.reverse, numbers)) for numbers in documents)

    def save(self, filename):
        with open(filename, "wb") as file:
            pickle.dump(self, file)

    @staticmethod
    def restore(filename):
        """Read a processor that this port has saved, or the old program."""

        class Unpickler(pickle.Unpickler):
            def find_class(self, module, name):
                return globals()[name] if module.startswith("tensorflow.") else super().find_class(module, name)

        with open(filename, "rb") as file:
            return Unpickler(file, encoding="utf-8").load()
