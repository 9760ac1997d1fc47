"""The WebGL player: what it is sent, and the page that holds it."""
