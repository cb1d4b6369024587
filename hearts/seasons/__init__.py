"""A server's seasons and weekly tournaments."""
