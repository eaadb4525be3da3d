"""What can be read off a function, without translating it."""
