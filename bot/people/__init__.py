"""People's names, avatars and server memberships."""
