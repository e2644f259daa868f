"""The gradient functions of old TensorFlow, where today's give other values or build another number of ops."""

from tf1compat.legacy.registry import import_all

import_all(__name__)
