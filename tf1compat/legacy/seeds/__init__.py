"""Graph-level seeds. TensorFlow 1 seeded each random op with the number of ops that the graph had before it."""
