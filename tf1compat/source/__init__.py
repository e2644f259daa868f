"""The user's source: finding its files, decoding, parsing and dating them, and compiling them with their old meaning.

Nothing here runs the user's code or imports TensorFlow. The ways in are:

- `files.read_text`, for a file's text and encoding, and `reading.read`, for its syntax trees;
- `programs.ProgramSource`, for the files that a script imports;
- `origins.origin_of` and `libraries.written_for_tf1`, for the TensorFlow and the Python that code was written for;
- `compiling`, for code objects, and `python2.syntax.python3_text`, for Python 2 respelled as Python 3.
"""
