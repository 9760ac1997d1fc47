"""Shots to files."""
