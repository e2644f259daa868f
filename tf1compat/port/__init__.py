"""`tf1compat port`: the model of an old script as TF2 source, with a test that proves it equal.

The stages, which `porting` strings together:

    tracing, watching    run the script; note the calls behind each op, and what the session is asked for
    lifting, rules/      turn tensors into nodes of TF2 source (`ir`), a library call at a time where possible
    methods, outlining   choose the model's methods, and share code between them
    rendering, module    give each value a name, and write model.py
    reference, folder    compute the expected values with the old graph, write the folder and run its test
"""
