"""The table service, which has no dependency on Discord or on messages."""
