"""Clusterers that choose their own class count."""
