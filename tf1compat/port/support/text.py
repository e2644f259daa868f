"""Turning texts into rows of word numbers."""
