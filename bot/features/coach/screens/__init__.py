"""Screens of the coach feature."""
