"""`tf.contrib.learn.preprocessing`: numbering words and categories.

The underscore attributes are the old ones. Programs read them, and so do the pickles that old TensorFlow saved.
"""

import collections
import pickle
import re
from typing import Any, Dict, Iterable, Iterator, List, Optional, Union

import numpy as np

from tf1compat.aliases import Function
from tf1compat.files import atomic_path
from tf1compat.legacy.namespace import resolve

#: An acronym, one hump of a CamelCase word, or a word with its hyphens and apostrophes.
TOKENIZER_RE = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z][a-z]+(?=[A-Z])|[-'\w]+")

#: A word, a number or any other value that can be a key of a dict.
Category = Any
#: Rows of categories, or a DataFrame of them.
Table = Any


def tokenizer(iterator: Iterable[str]) -> Iterator[List[str]]:
    return map(TOKENIZER_RE.findall, iterator)


class CategoricalVocabulary:
    """Numbers categories from 1, in the order in which they come. Once it is frozen, anything new is 0."""

    def __init__(self, unknown_token: str = "<UNK>", support_reverse: bool = True) -> None:
        self._unknown_token, self._support_reverse, self._freeze = unknown_token, support_reverse, False
        self._freq: Dict[Category, int] = collections.defaultdict(int)
        self._number([])

    def __len__(self) -> int:
        return len(self._mapping)

    def freeze(self, freeze: bool = True) -> None:
        self._freeze = freeze

    def get(self, category: Category) -> int:
        if not (self._freeze or category in self._mapping):
            self._mapping[category] = len(self)
            self._reverse_mapping.append(category)
        return self._mapping.get(category, 0)

    def add(self, category: Category, count: int = 1) -> None:
        if self.get(category):
            self._freq[category] += count

    def trim(self, min_frequency: int, max_frequency: int = -1) -> None:
        """Keep what is strictly between the two frequencies, and number it anew, the commonest first."""
        limit = max_frequency if max_frequency > 0 else np.inf
        kept = {category: count for category, count in self._freq.items() if min_frequency < count < limit}
        self._freq = collections.defaultdict(int, kept)
        self._number(sorted(kept, key=lambda category: (-kept[category], isinstance(category, str), category)))

    def reverse(self, class_id: int) -> Category:
        if not self._support_reverse:
            raise ValueError("this vocabulary was made with support_reverse=False")
        return self._reverse_mapping[class_id]

    def _number(self, categories: List[Category]) -> None:
        self._reverse_mapping = [self._unknown_token, *categories]
        self._mapping = {category: number for number, category in enumerate(self._reverse_mapping)}


class VocabularyProcessor:
    """Turns documents into word ids, cut or padded with zeros to one length."""

    def __init__(
        self,
        max_document_length: int,
        min_frequency: int = 0,
        vocabulary: Optional[CategoricalVocabulary] = None,
        tokenizer_fn: Optional[Function] = None,
    ) -> None:
        self.max_document_length, self.min_frequency = max_document_length, min_frequency
        self.vocabulary_ = vocabulary or CategoricalVocabulary()
        self._tokenizer = tokenizer_fn or tokenizer

    def fit(self, raw_documents: Iterable[str], unused_y: object = None) -> "VocabularyProcessor":
        words = (word for document in self._tokenizer(raw_documents) for word in document)
        _learn(self.vocabulary_, words, self.min_frequency)
        return self

    def transform(self, raw_documents: Iterable[str]) -> Iterator[np.ndarray]:
        for words in self._tokenizer(raw_documents):
            ids = [self.vocabulary_.get(word) for word in list(words)[: self.max_document_length]]
            yield _padded(ids, self.max_document_length, np.int64)

    def fit_transform(self, raw_documents: Iterable[str], unused_y: object = None) -> Iterator[np.ndarray]:
        return self.fit(raw_documents).transform(raw_documents)

    def reverse(self, documents: Iterable[Iterable[int]]) -> Iterator[str]:
        return (" ".join(map(self.vocabulary_.reverse, ids)) for ids in documents)

    def save(self, filename: str) -> None:
        with atomic_path(filename) as partial:
            partial.write_bytes(pickle.dumps(self))

    @classmethod
    def restore(cls, filename: str) -> "VocabularyProcessor":
        with open(filename, "rb") as file:
            return _OldUnpickler(file, encoding="utf-8").load()


class ByteProcessor:
    """Turns documents into their UTF-8 bytes, cut or padded with zeros to one length."""

    def __init__(self, max_document_length: int) -> None:
        self.max_document_length = max_document_length

    def fit(self, x: object) -> None:
        """Do nothing, since there is nothing to learn."""

    def transform(self, x: Iterable[Union[str, bytes]]) -> Iterator[np.ndarray]:
        for document in x:
            data = document.encode() if isinstance(document, str) else bytes(document)
            yield _padded(list(data[: self.max_document_length]), self.max_document_length, np.uint8)

    fit_transform = transform

    def reverse(self, x: Iterable[np.ndarray]) -> Iterator[str]:
        for row in x:
            try:
                yield row.astype(np.uint8).tobytes().rstrip(b"\0").decode()
            except UnicodeDecodeError:
                yield ""


class CategoricalProcessor:
    """Turns rows of categories into rows of ids, with a vocabulary for each column or one for all. NaN is 0."""

    def __init__(self, min_frequency: int = 0, share: bool = False, vocabularies: Any = None) -> None:
        self.min_frequency, self.share, self.vocabularies_ = min_frequency, share, vocabularies

    def freeze(self, freeze: bool = True) -> None:
        for vocabulary in self.vocabularies_:
            vocabulary.freeze(freeze)

    def fit(self, x: Table, unused_y: object = None) -> "CategoricalProcessor":
        rows = list(_rows_of(x))
        if self.vocabularies_ is None:
            shared = CategoricalVocabulary()
            self.vocabularies_ = [shared if self.share else CategoricalVocabulary() for _ in rows[0]]
        for vocabulary in dict.fromkeys(self.vocabularies_):
            seen = (value for row in rows for owner, value in zip(self.vocabularies_, row) if owner is vocabulary)
            _learn(vocabulary, (value for value in seen if value == value), self.min_frequency)
        return self

    def transform(self, x: Table) -> Iterator[np.ndarray]:
        self.freeze()
        for row in _rows_of(x):
            yield np.array([vocabulary.get(value) for vocabulary, value in zip(self.vocabularies_, row)], np.int64)

    def fit_transform(self, x: Table, unused_y: object = None) -> Iterator[np.ndarray]:
        return self.fit(x).transform(x)


class _OldUnpickler(pickle.Unpickler):
    """Finds our classes for those that old TensorFlow named in its pickles."""

    def find_class(self, module: str, name: str) -> object:
        if module.startswith("tensorflow.contrib."):
            return resolve(f"{module.partition('.')[2]}.{name}")
        return super().find_class(module, name)


def _learn(vocabulary: CategoricalVocabulary, categories: Iterable[Category], min_frequency: int) -> None:
    for category in categories:
        vocabulary.add(category)
    if min_frequency > 0:
        vocabulary.trim(min_frequency)
    vocabulary.freeze()


def _padded(values: List[int], length: int, dtype: type) -> np.ndarray:
    return np.array(values + [0] * (length - len(values)), dtype)


def _rows_of(table: Table) -> Table:
    return table.values if hasattr(table, "values") else table
