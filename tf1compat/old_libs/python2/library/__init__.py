"""What Python 2 code gets in place of the functions of libraries. `table` and `attributes` lead here."""
