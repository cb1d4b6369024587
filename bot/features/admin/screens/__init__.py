"""Screens for `/hearts-admin`."""
