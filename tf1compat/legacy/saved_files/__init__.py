"""Opening the checkpoints and graphs that old releases wrote."""
