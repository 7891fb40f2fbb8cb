"""The log of changes, to and from a folder that the user's devices share.

Triggers on the log note which rows have changed. An `Exchange` reads the folder's new files, has
the `Placer` put their changes into the log, replays those papers, packs the changed rows, and
writes one file. Each step commits, and leaves the next step's work in a table. So a kill loses
nothing, and the cost follows the change and not the history.

Devices learn of a paper in different orders, so a replay that regroups its changes runs again.
`tests/pairing/test_simulation.py` checks that three devices end alike.
"""
