"""Rewrites of a syntax tree that keep the old meaning of what both Python 2 and early Python 3 could write."""
