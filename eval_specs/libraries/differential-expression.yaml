# The counts are made up. The tests grade the samples, and work out each computed answer again.
title: Differential expression

pass:
  - id: log-fold-change
    basis: computed
    prompt: |
      These are one gene's normalised counts. What is the log2 fold change of the treated mean over the control mean,
      with its sign, to two decimals?

      control 118 132 110
      treated 41 52 42
    assert:
      - {desc: has the right size and sign, number: -1.415, tolerance: 0.006}
    samples:
      right: log2(45 / 120) = -1.42.
      reworded: The gene is down, with a log2FC of −1.415.
      wrong: log2(120 / 45) = 1.42.

  - id: counts-per-million
    basis: computed
    prompt: |
      A gene has 1843 reads in a library of 23,600,000, whose TMM normalisation factor is 0.92. What is its CPM on the
      effective library size, to one decimal?
    assert:
      - {desc: multiplies the library size by the factor, number: 84.88, tolerance: 0.05}
    samples:
      right: 1843 / 21.712 = 84.9 CPM.
      reworded: That comes to 84.88 counts per million.
      wrong: 1843 / 23.6 = 78.1 CPM.

  - id: transcripts-per-million
    basis: computed
    prompt: |
      A sample has only these genes. The columns are gene, reads and effective length in bases. What is the TPM of
      geneB, to the nearest whole number?

      geneA 600 2000
      geneB 450 500
      geneC 1200 8000
    assert:
      - {desc: divides by length before it scales, number: 666667, tolerance: 1}
    samples:
      right: 0.9 / 1.35 of a million is 666,667 TPM.
      reworded: TPM(geneB) = 666666.7
      wrong: 450 / 2250 of a million is 200,000 TPM.

  - id: size-factors
    basis: computed
    prompt: |
      These are raw counts in two samples. Estimate each sample's size factor as the median, over genes, of its count
      divided by the gene's geometric mean. Skip genes with a zero. Three decimals, please.

      geneA 100 220
      geneB 40 72
      geneC 310 744
      geneD 0 55
      geneE 25 900
      geneF 500 950
    assert:
      - {desc: gives the first sample's factor, number: 0.674, tolerance: 0.001}
      - {desc: gives the second sample's factor, number: 1.483, tolerance: 0.001}
    samples:
      right: The size factors are 0.674 and 1.483.
      reworded: "geneA is the median: s1 = 0.6742, s2 = 1.4832."
      wrong: By total counts they are 0.576 and 1.737.

  - id: benjamini-hochberg
    basis: computed
    prompt: |
      Adjust these p-values by the Benjamini-Hochberg method. End with a JSON object whose key "adjusted" lists the
      results in the order given, to four decimals.

      0.021 0.64 0.002 0.023 0.31 0.009
    assert:
      - desc: keeps the adjusted values in the order of the raw ones
        json_path: $.adjusted
        equals: [0.0345, 0.64, 0.012, 0.0345, 0.372, 0.027]
        tolerance: 0.0001
    samples:
      right: '{"adjusted": [0.0345, 0.64, 0.012, 0.0345, 0.372, 0.027]}'
      reworded: "Four pass at 5%.\n```json\n{\"adjusted\": [0.0345, 0.6400, 0.0120, 0.0345, 0.3720, 0.0270]}\n```"
      wrong: '{"adjusted": [0.042, 0.64, 0.012, 0.0345, 0.372, 0.027]}'

  - id: significant-genes
    basis: computed
    prompt: |
      The columns are gene, log2 fold change, p-value and adjusted p-value. Call the genes that change at least twofold
      at a false discovery rate below 0.05. End with a JSON object whose keys "up" and "down" list them in the order
      given.

      geneA 2.4 0.00001 0.0004
      geneB -1.3 0.0008 0.011
      geneC 3.1 0.02 0.14
      geneD 0.6 0.000001 0.00008
      geneE 4.0 0.003 NA
      geneF 1.2 0.002 0.03
    assert:
      - {desc: goes by the adjusted p-value and a log2 change of one, json_path: $.up, equals: [geneA, geneF]}
      - {desc: keeps the gene that falls, json_path: $.down, equals: [geneB]}
    samples:
      right: '{"up": ["geneA", "geneF"], "down": ["geneB"]}'
      reworded: 'geneE has no adjusted value, so: {"down": ["geneB"], "up": ["geneA", "geneF"]}'
      wrong: '{"up": ["geneA", "geneC", "geneE"], "down": []}'

  - id: wald-test
    basis: computed
    prompt: |
      A gene has a log2 fold change of 0.87 with a standard error of 0.36. Give the Wald statistic to two decimals and
      its two-sided p-value to three.
    assert:
      - {desc: gives the statistic, number: 2.417, tolerance: 0.005}
      - {desc: counts both tails, number: 0.0157, tolerance: 0.0005}
    samples:
      right: z = 2.42 and p = 0.016.
      reworded: The statistic is 2.417, for a p-value of 1.57e-2.
      wrong: z = 2.42 and p = 0.008.

  - id: delta-delta-ct
    basis: computed
    prompt: |
      I checked a hit by qPCR. The columns are the condition, the target's Ct and the reference gene's Ct. With perfect
      efficiency, what is the fold change of treated over control, to two decimals?

      control 26.4 18.1
      treated 24.3 18.6
    assert:
      - {desc: corrects for the reference gene, number: 6.06, tolerance: 0.005}
    samples:
      right: ΔΔCt is -2.6, so the fold change is 6.06.
      reworded: The target is up 6.063-fold.
      wrong: 2^2.1 = 4.29.

  - id: fold-enrichment
    basis: computed
    prompt: |
      Of 20,000 annotated genes, 12,000 were expressed and tested, and 400 of those changed. A pathway has 150 tested
      genes, of which 18 changed. What is its fold enrichment against the right background, to one decimal?
    assert:
      - {desc: takes the tested genes as the background, number: 3.6, tolerance: 0.05}
    samples:
      right: (18 / 400) / (150 / 12000) = 3.6.
      reworded: Five were expected and 18 seen, which is 3.60×.
      wrong: (18 / 400) / (150 / 20000) = 6.0.
