"""Plots and widgets; loaded only when used."""
