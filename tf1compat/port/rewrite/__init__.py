"""Editing the user's files as the plan says. A line that needs no change keeps its bytes."""
