"""Storage for tournaments: their entrants, tables, deals, posts and final results."""
