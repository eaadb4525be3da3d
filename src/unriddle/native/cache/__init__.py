"""The cache of machine code: `fingerprint` names an entry, and `store` keeps it on disk."""
