"""A session's graph, captured without changing it, and an interpreter that runs it eagerly."""
