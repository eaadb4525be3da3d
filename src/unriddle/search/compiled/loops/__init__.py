"""The search loops, in `translate.runtime.dialect`. They call the user's code through pointers.

Each makes exactly the choices of its plain twin, so a search finds the same path and counts the
same work whenever it changes from one to the other, as long as its moves come in the same order.
"""
