"""Layouts specific to Cancellation, in which up to ten seats must be legible on a phone."""
