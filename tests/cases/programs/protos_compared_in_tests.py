# oracle: 1.15
# Programs and assertProtoEquals read the label of a field, which protobuf 7 has dropped.
import json

import tensorflow as tf

shape = tf.TensorShape([2]).as_proto()
tf.test.TestCase().assertProtoEquals("dim { size: 2 }", shape)
print(json.dumps({field.name: field.label for field in shape.DESCRIPTOR.fields}))
