"""Measures metagraph at ten million entities, over time, and among many tenants."""
