"""Deciding where each statement goes: into the code that runs once, into a step, or into a layer."""
