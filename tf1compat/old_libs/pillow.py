"""Pillow as it was in version 6."""

import functools
from typing import Any

from tf1compat.name_tables import moved
from tf1compat.old_libs.tables import LibraryTable
from tf1compat.signatures import OldSignature

_NEAREST = 0


def _text_size(draw: Any, text: str, font: object = None) -> tuple:
    return draw.textbbox((0, 0), text, font)[2:]


TABLES = [
    LibraryTable(
        only_if_missing=True,
        names=moved("PIL.Image", "PIL.Image", "ANTIALIAS=LANCZOS CUBIC=BICUBIC LINEAR=BILINEAR"),
        methods={"PIL.Image:Image.resize": OldSignature(defaults={"resample": _NEAREST})},
        attributes={
            "PIL.ImageDraw:ImageDraw.textsize": lambda draw: functools.partial(_text_size, draw),
            "PIL.ImageFont:FreeTypeFont.getsize": lambda font: lambda text: font.getbbox(text)[2:],
            "PIL.ImageFont:ImageFont.getsize": lambda font: lambda text: font.getbbox(text)[2:],
        },
    )
]
