"""Making the recorder run on Python 2.7, without writing it in Python 2."""
