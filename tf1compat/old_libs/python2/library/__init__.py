"""What Python 2 code gets in place of the functions of the standard library and NumPy. `table` lists them."""
