"""The folder that `python -m redoubt.cyborg` puts on PYTHONPATH."""
