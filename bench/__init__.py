"""Measures metagraph beside hand-made tables, on one server and in one run."""
