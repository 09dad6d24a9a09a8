"""Spectra and features that several stages use."""
