"""Stored files: atomic writes, JSON and format versions."""
