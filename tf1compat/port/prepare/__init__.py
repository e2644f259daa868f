"""Changes to the old source that leave its meaning as it is, and make it simpler to take apart.

`simplifying` makes those that any plan needs. A plan asks for the others, in `names` and `classes`, as it meets them.
"""
