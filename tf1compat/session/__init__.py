"""What happens around `Session.run`: handlers that watch it, and the cached path that speeds it up."""
