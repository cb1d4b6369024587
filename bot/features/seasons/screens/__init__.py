"""Screens for seasons and weekly tournaments, for both members and moderators."""
