"""The code behind `tf.contrib`: one module or folder per block."""
