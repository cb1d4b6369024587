"""Train Expert by self-play. See docs/expert.md."""
