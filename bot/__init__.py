"""The Discord layer: startup, commands, interactions, messages and delivery."""

import zoneinfo

# Use the tzdata package, because the system's files may be older. Worker processes import this module too.
zoneinfo.reset_tzpath(to=[])
