"""What is derived from the papers and can be rebuilt: Whoosh, its postings as arrays, and vectors.

Whoosh is the index. Its own writer builds it, and its public reader reads it. But its searcher
needs hundreds of milliseconds for a half-typed query, so the postings are read out once, as arrays
for NumPy. A property test checks that our matches are those of Whoosh's searcher.

1. A build takes the papers whose revision the index lacks, in shards of up to 5,000, on two
   processes. Each shard is written as a Whoosh index, and then read out as arrays.
2. The arrays are joined into one memory-mapped segment. It has each term's papers and BM25F
   weights, and the places of each pair of neighbouring terms. The pairs answer phrases, give a
   bonus to words that stand together, and let "finetuning" find "fine tuning".
3. Replacing `manifest.json` publishes the segment (`shelf`). A segment whose files do not match
   their sizes and checksums counts as missing.

A segment that is mostly outdated is rebuilt. So are the small ones once there are four, and the
smaller half once there are twenty. Each is one mapped file, so few files are open.

The text of PDFs has a Whoosh index of its own, in shards of up to 64 files. It knows a file by its
path, size and time, and stores its passages and references. References are matched with the library
when they are asked for, so a later import needs no new index.

A paper's vector is the model's mean over the first 160 tokens of its title and abstract. Vectors
are bytes in one file, which is named after the model's checksums. Each has its paper's revision, a
hash of its text and a checksum. So a build resumes anywhere, a new rating needs no new vector, and
a damaged one counts as missing. A search compares with every vector, which is fast enough at this
size. The sums are whole numbers, so every machine gets the same.
"""
