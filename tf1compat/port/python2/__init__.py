"""Python 2 files as Python 3 that means the same, for people to keep.

`fixers` respells what differs in form, and `meaning` what is spelled alike in both Pythons but meant something else.
"""
