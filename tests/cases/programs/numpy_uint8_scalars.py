# oracle: 1.15
# NumPy 1's value-based casting in ordinary preprocessing and accounting.
import json

import numpy as np

img = np.array([[200, 100], [250, 30]], np.uint8)
labels = np.array([9, 8, 7, 9] * 20, np.uint8)  # MNIST labels are uint8
out = {}
out["python_sum"] = int(sum(labels))
out["pixel_times"] = int(img[0, 0] * 2)
out["pixel_plus"] = int(img[1, 0] + 10)
out["class_offset"] = int(labels[0] * 100)
out["half"] = float(np.float16(3000) * 30.0)
print(json.dumps(out))
