"""The store's part of pairing: packing our changes, and taking in those of other devices."""
