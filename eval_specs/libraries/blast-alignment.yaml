# The sequences and hits are made up. The tests grade the samples, and work out each computed answer again.
title: BLAST alignment

pass:
  - id: percent-identity
    basis: computed
    prompt: |
      What is the percent identity of this alignment over its whole length, as BLAST reports it? One decimal, please.

      Query  ATGGCTAGCTTA-CGATCGGATC
      Sbjct  ATGGCAAGCTTAGCGAT--GATC
    assert:
      - {desc: counts the gap columns in the length, number: 82.6, tolerance: 0.05}
    samples:
      right: 19 of 23 columns are identical, so 82.6%.
      reworded: "Identities = 19/23 (**82.61 %**), with three gap columns."
      wrong: Leaving out the gaps, 19 of 20 match, so 95.0%.

  - id: raw-score
    basis: computed
    prompt: |
      A nucleotide alignment has 112 identical columns, 9 mismatches and two gaps, of lengths 1 and 4. A match scores
      2 and a mismatch -3. A gap costs 5 to exist, plus 2 for each of its positions. What is the raw score?
    assert:
      - {desc: charges each gap for all of its positions, number: 177}
    samples:
      right: 224 - 27 - 7 - 13 = 177.
      reworded: The gaps cost twenty points in all, which leaves a raw score of 177.
      wrong: 224 - 27 - 5 - 11 = 181.

  - id: bit-score
    basis: computed
    prompt: |
      A blastp hit has a raw score of 212, with lambda = 0.267 and K = 0.041. Give its bit score, to one decimal.
    assert:
      - {desc: normalises the score with lambda and K, number: 86.27, tolerance: 0.06}
    samples:
      right: (0.267 × 212 - ln 0.041) / ln 2 = 86.3 bits.
      reworded: About 86.27 bits.
      wrong: 0.267 × 212 / ln 2 = 81.7 bits.

  - id: e-value
    basis: computed
    prompt: |
      A hit scores 48 bits. The query's effective length is 310 residues and the database's is 240,000,000. What is
      the E-value, to two significant figures?
    assert:
      - {desc: scales by the search space, number: 0.000264, tolerance: 0.000005}
    samples:
      right: E = m n 2^-48 = 2.6e-4.
      reworded: You would expect 2.64 × 10⁻⁴ such hits by chance.
      wrong: E = 2^-48 = 3.6e-15.

  - id: query-coverage
    basis: computed
    prompt: |
      My query is 640 residues long. One subject has three HSPs, at query positions 21-180, 150-310 and 451-560.
      What percentage of the query does this subject cover? One decimal, please.
    assert:
      - {desc: counts the overlap once, number: 62.5, tolerance: 0.05}
    samples:
      right: The first two merge into 21-310, so 290 + 110 = 400 residues, or 62.5%.
      reworded: Coverage is 62.50 percent.
      wrong: 160 + 161 + 110 = 431 residues, or 67.3%.

  - id: filter-hits
    basis: computed
    prompt: |
      These hits come from -outfmt "6 sseqid pident length evalue bitscore". Keep those with at least 40% identity, a
      length of at least 100 and an E-value of at most 1e-10. End with a JSON object whose key "kept" lists their
      ids, highest bit score first.

      hitA  91.2  64   3e-28  118
      hitB  44.0  310  2e-71  236
      hitC  38.9  402  1e-80  262
      hitD  40.0  100  1e-10  61.2
      hitE  57.5  120  4e-09  55.8
      hitF  72.3  288  0.0    640
    assert:
      - {desc: "keeps the hits on the limits, and the one with an E-value of zero", json_path: $.kept, equals: [hitF, hitB, hitD]}
    samples:
      right: '{"kept": ["hitF", "hitB", "hitD"]}'
      reworded: "Three pass.\n```json\n{\n  \"kept\": [\"hitF\", \"hitB\", \"hitD\"]\n}\n```"
      wrong: '{"kept": ["hitF", "hitB"]}'

  - id: reciprocal-best-hits
    basis: computed
    prompt: |
      I searched two proteomes against each other. The columns are query, subject and bit score. Find the reciprocal
      best hits. End with a JSON object whose key "pairs" maps each such fly protein to its worm partner.

      fly1   worm1  410
      fly1   worm2  388
      fly2   worm1  395
      fly2   worm2  240
      fly3   worm3  152
      worm1  fly1   405
      worm1  fly2   391
      worm2  fly1   380
      worm2  fly2   244
      worm3  fly3   149
    assert:
      - {desc: leaves out the best hits that hold one way only, json_path: $.pairs, equals: {fly1: worm1, fly3: worm3}}
    samples:
      right: '{"pairs": {"fly1": "worm1", "fly3": "worm3"}}'
      reworded: 'fly2 prefers worm1, which prefers fly1. So: {"pairs": {"fly3": "worm3", "fly1": "worm1"}}'
      wrong: '{"pairs": {"fly1": "worm1", "fly2": "worm2", "fly3": "worm3"}}'

  - id: minus-strand
    basis: computed
    prompt: |
      A blastn hit in tabular output has qstart 1, qend 452, sstart 15840 and send 15391. Which strand of the subject
      is it on, and how many subject bases does it span?
    assert:
      - {desc: names the strand, pattern: '\b(minus|reverse|negative|antisense|opposite)\b|[-−]\)? strand'}
      - {desc: counts both ends, number: 450}
    samples:
      right: The minus strand, since sstart is above send. It spans 450 bases.
      reworded: It aligns to the reverse complement, over 450 bp.
      wrong: The plus strand, spanning 449 bases.

  - id: choose-program
    basis: unverified
    prompt: |
      I have one protein sequence and an unannotated genome assembly, and I want to find the locus that encodes it.
      Which one BLAST program should I run? Give only its name.
    assert:
      - {desc: searches a translated database with a protein, pattern: '\btblastn\b'}
    samples:
      right: tblastn
      reworded: Use `TBLASTN`.
      wrong: blastx
