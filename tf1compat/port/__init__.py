"""`tf1compat port`: the user's own files, edited into TensorFlow 2 and Keras 3, with a test against the old program.

The stages, which `porting` strings together:

    project, folder            find the program's folder, and make a copy of it to work in
    sources, python2/          turn Python 2 files and notebooks into Python 3 scripts
    libraries                  respell what NumPy and SciPy have renamed
    analysis/, prepare/, plan/ follow every branch of the source, and decide what each statement becomes
    rewrite/, support/         edit the syntax trees, and add what TensorFlow 2 lacks
    leftovers, marks           find what remains of TensorFlow 1, and mark it in the code
    proof/, report             compare the port with the old program, and say what is proven
"""
