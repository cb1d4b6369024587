"""Load, crash and soak tests of the real bot process against the fake Discord server, on loopback only."""
