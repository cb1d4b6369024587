"""Interaction routing, and the request and response objects that handlers use."""
