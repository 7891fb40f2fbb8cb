"""Parses a PDF into blocks. This folder knows pdfium, and nothing of the library or the screen.

It asks pdfium for each character's font and box, and `assembly` works upwards from those:

1. `recoding`, `extraction`, `stacks`, `lines` and `fragments` make each page's lines, without line
   numbers. Tall maths stays in its line.
2. `furniture`, `sidebars`, `columns` and `front_matter` drop running heads and margin notes, and
   find the gutters, the title and the authors.
3. `line_roles`, `floats`, `tables` and `footnotes` grow each figure and table from its caption up
   to the running text, and find its cells.
4. `headings` and `ranks` find the headings among what is left, helped by the file's outline.
5. `paragraphs`, `formulas` and `references` make each section's blocks, across columns and pages.
6. `atoms`, `inline`, `wording`, `joining` and `links` make their text, and note where each line is
   printed. A hyphen at a line's end stays if the paper spells the word so elsewhere.

To import a PDF, `first_page` reads its title, `byline` its authors, `imprint` its venue and
`stamps` its own ids.

Distances are in points from the top left of the page. An em is the font size of the text concerned.
pdfium can crash or hang on a bad file, so the library calls this only in a child process.
"""
