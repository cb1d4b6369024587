"""Storage for each server's time zone, weekly tournaments and seasons."""
