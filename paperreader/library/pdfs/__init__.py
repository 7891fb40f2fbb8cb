"""The PDFs of papers: where they are, what they say, and the highlights in them.

The log says which content belongs to a paper, and `PdfFiles` says where that content lies today.
`PdfContents` hashes a file again when its size or times change, and decides whether it is a new
version or another paper.

`PdfReader` parses in a child process, which is killed if a page takes 20 seconds and may use 4 GB
on Linux. The reader shows the first two pages while the rest are parsed.

Blocks are only cached, by the file's content, so nothing that is stored may name a block. A reading
place is a page and some words, and a highlight is its words and their context. `domain/anchors.py`
finds those in today's blocks. The places that it finds are never logged, because another machine
may have another version of the PDF.
"""
