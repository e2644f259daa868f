"""Following a program's values through its source, along every branch and without running it."""
