"""Translating Python 2: its syntax first, and then what is spelled alike in both Pythons but meant something else."""
