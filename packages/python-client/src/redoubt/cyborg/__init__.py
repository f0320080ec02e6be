"""A stand-in for the `CybORG` package of CAGE Challenge 4, over Redoubt's simulator.

Importing this changes nothing: only `python -m redoubt.cyborg` puts the stand-in in place.
"""
