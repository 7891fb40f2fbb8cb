"""The screen on which a whole paper is read. None of it is imported before the first `p`.

It draws a `Reading`, which is the cursor and knows no terminal. `domain/targets.py` finds the
lemmas, equations and the like, and `domain/mentions.py` finds the words that name them.

`reader/printed.py` chooses the part of the page to show, and keeps it while the sentence is inside.
The sentence is marked beside the picture and not in it, so most steps send no picture.

Pictures are encoded in a child process, with textual-image's help. We do not use its widgets:
importing them asks the terminal a question, and waits for the answer on the keyboard.
`system/desktop/pictures.py` asks without waiting.
"""
