"""Upgrading a library that an earlier release wrote."""
