"""Panels, public table messages and turn notifications. Each keeps one message in sync with a table."""
