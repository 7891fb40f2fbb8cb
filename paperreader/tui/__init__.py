"""The full-screen reader. All use of Textual is in this package.

`app` makes the parts, and binds the keys of `keymap`. Focus decides where a key goes, and dialogs
are modal screens. A command that waits runs as a worker. A search that ends within 50 ms is drawn
with its key, and a slower one follows unless a newer was asked for. Text is drawn from runs that
are never parsed as markup, in the theme's colours.

Three parts are ours in place of Textual's:

- The two panes use the Line API, and typeset only what shows. An `OptionList` of 4,302 titles takes
  0.3 s to fill, and a typed letter may take only 30 ms.
- `TypeAhead` hands over keys and clicks one at a time. Textual queues them by widget, so in a burst
  the letters after `/` would run as commands.
- The palette. Textual's finds its commands in a worker, so in a burst `enter` would come first.
"""
