"""Runs: many events, generated in parallel and stored in ROOT files."""
