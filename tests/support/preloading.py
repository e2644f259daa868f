"""What the fork server imports after TensorFlow, once, on behalf of all its children.

Keras and `tf1compat.v1` are left out: a child must load them as a user's program does, in its order.
"""

import gc

import matplotlib.figure
import PIL.Image
import pytest
import scipy.linalg
import scipy.ndimage

gc.freeze()  # A child's collections would otherwise visit, and so copy, all of this.
