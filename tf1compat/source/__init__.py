"""Reading the user's program without running it, to learn which TensorFlow and which Python it was written for."""
