"""The strongest player: exact tables for corner formations, and a search between them."""
