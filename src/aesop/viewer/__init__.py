"""Shots in the browser: one WebGL player, in a standalone page and in the page that `aesop view` serves."""
