"""The screens that show a table, in a person's panel and in the channel."""
