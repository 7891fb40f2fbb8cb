"""Downloads records from online services. All use of the network is in this package."""
