"""Calls whose results have changed since Pillow 6 and h5py 2."""

import h5py
import numpy as np
from PIL import Image


def resizing():
    mask = Image.fromarray(np.uint8([[0, 9, 0], [9, 0, 9]]))
    resized = mask.resize((4, 3)), mask.resize((4, 3), Image.LINEAR), mask.resize(size=(4, 3), resample=Image.CUBIC)
    return [np.array(image) for image in resized]


def string_attributes():
    with h5py.File("attributes.h5", "w") as file:
        attributes = file.attrs
        attributes.update(one=b"a", many=[b"b", b"c"], text="d", number=1)
        picked = attributes["one"], attributes.get("one"), attributes.get("none", 5)
        return picked, list(attributes.items()), list(attributes.values())


def string_datasets():
    with h5py.File("datasets.h5", "w") as file:
        file.update(text="a", raw=b"b", numbers=[1])
        words = file.create_dataset("words", data=np.array(["c", "d"], object), dtype=h5py.special_dtype(vlen=str))
        return [file[name].value for name in ("text", "raw", "numbers")], words[1], words[:], list(words)
