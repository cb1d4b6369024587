"""The text, buttons and scenes of tournament screens. Each is a pure function of a `TournamentContext`."""
