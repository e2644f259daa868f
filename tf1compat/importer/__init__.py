"""Who sees which `tensorflow`, in this process and its children, and running a program under that."""
