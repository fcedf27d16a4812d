"""Grouping pages that describe the same product."""
