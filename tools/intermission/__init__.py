"""Generator for the Intermission images. Requires the `art` extra."""
