"""What the commands and the assertions share to compare numbers. Nothing here imports TensorFlow."""
