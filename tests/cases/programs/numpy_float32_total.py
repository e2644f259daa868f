# oracle: 1.15
# The usual `avg_cost += c / total_batch` and `total += loss`: float64 in NumPy 1, float32 in NumPy 2.
import json

import tensorflow as tf

with tf.Session() as s:
    loss, hits = s.run([tf.constant(0.1), tf.constant(101.0)])
total, seen = 0.0, 0
for _ in range(1000000):
    total += loss
    seen += hits
print(json.dumps({"mean_loss": round(float(total / 1000000), 5), "hits": float(seen)}))
