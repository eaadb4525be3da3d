"""Built-ins and library functions, written in the Python that can be translated.

Each is inlined where it is called, like a function of the user's. It must give exactly what the
original gives, or hand the work back.
"""
