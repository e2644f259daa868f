from __future__ import absolute_import, division

import toolbox.shapes

WHERE = "beside the package, not in the standard library"
THIRD = 1 / 4
