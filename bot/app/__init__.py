"""The command line, settings, startup, the Discord client, logging, and the feature list."""
