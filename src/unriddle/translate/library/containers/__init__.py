"""Everything that holds items, a file for each kind. `common` has what they share."""
