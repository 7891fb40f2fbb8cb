"""The state of one reader session. It knows no terminal, so that tests can drive it directly."""
