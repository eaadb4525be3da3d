"""What can be read off a function's source, without translating it."""
