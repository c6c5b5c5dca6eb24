"""A save's data, with the type of every value.

Values are handled a column at a time: all the items of a list, then the same field of all those items, and
so on down. The work for each value is then done by built-in functions, and large saves stay quick.
"""
