"""Delivery of content to Discord. A delivery may fail, and the game never waits for one."""
