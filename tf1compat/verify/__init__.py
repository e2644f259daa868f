"""`tf1compat verify`: checking a program's `Session.run` calls against an eager replay of the same graph."""
