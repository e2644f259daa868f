"""Files that released versions of tf1compat wrote. Users have such files, so they must keep working.

Never write one of them again. For a new format, add files beside them.
"""
