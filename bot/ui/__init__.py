"""Message values, component custom ids and shared text formatting. Every function here is pure."""
