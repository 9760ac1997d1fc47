"""Pictures of a shot."""
