"""Which writer a file name calls for."""
