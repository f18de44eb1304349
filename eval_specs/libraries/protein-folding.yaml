# The structures and scores are made up. The tests grade the samples, and work out each computed answer again.
title: Protein folding

pass:
  - id: mean-plddt
    basis: computed
    prompt: |
      This predicted model keeps pLDDT in its B-factor column. What is the mean pLDDT per residue, to one decimal?

      ATOM      1  N   MET A   1      11.104   6.134  -6.504  1.00 48.20           N
      ATOM      2  CA  MET A   1      11.639   6.071  -5.147  1.00 48.20           C
      ATOM      3  C   MET A   1      13.149   6.284  -5.170  1.00 48.20           C
      ATOM      4  CA  GLY A   2      15.170   6.912  -3.960  1.00 71.50           C
      ATOM      5  CA  LEU A   3      17.402   4.105  -2.705  1.00 88.90           C
      ATOM      6  CA  LYS A   4      20.811   5.511  -1.790  1.00 93.40           C
    assert:
      - {desc: weighs residues and not atoms, number: 75.5, tolerance: 0.05}
    samples:
      right: Over the four residues the mean is 75.5.
      reworded: "Taking one CA each: 302.0 / 4 = 75.50"
      wrong: The mean over the six lines is 66.4.

  - id: low-confidence-stretches
    basis: computed
    prompt: |
      Here is the pLDDT of each residue, from the first. Find every stretch of at least three residues in a row below
      50. End with a JSON object whose key "stretches" lists each one's first and last residue as a pair, counting from
      one.

      31 38 44 49 72 85 47 46 90 92 50 48 41 39 66 35
    assert:
      - {desc: "leaves out short dips, and the residue at exactly 50", json_path: $.stretches, equals: [[1, 4], [12, 14]]}
    samples:
      right: '{"stretches": [[1, 4], [12, 14]]}'
      reworded: "There are two.\n```json\n{\"stretches\": [\n  [1, 4],\n  [12, 14]\n]}\n```"
      wrong: '{"stretches": [[1, 4], [11, 14]]}'

  - id: rmsd
    basis: computed
    prompt: |
      Each line has a Cα atom's x, y and z in a model, and then in the reference, in Å. Without moving either, what is
      the RMSD, to two decimals?

      0.0 0.0 0.0   0.0 1.0 0.0
      3.8 0.0 0.0   3.8 0.0 0.0
      3.8 3.8 0.0   4.8 3.8 2.0
      7.6 3.8 0.0   7.6 5.8 3.0
    assert:
      - {desc: takes the root of the mean square, number: 2.18, tolerance: 0.005}
    samples:
      right: The squared distances sum to 19, so the RMSD is 2.18 Å.
      reworded: sqrt(4.75) ≈ 2.179Å
      wrong: The mean distance is 1.71 Å.

  - id: gdt-ts
    basis: computed
    prompt: |
      After one superposition, a model's Cα atoms lie these distances from the reference, in Å. Using that superposition
      for each cutoff (1, 2, 4 and 8 Å), what is GDT_TS on a scale of 0 to 100, to one decimal?

      0.4 0.7 0.9 1.3 1.8 2.6 3.1 3.7 5.2 6.9 9.5 12.0
    assert:
      - {desc: averages the share within each cutoff, number: 54.17, tolerance: 0.04}
    samples:
      right: 3, 5, 8 and 10 of 12 are within the cutoffs, so GDT_TS is 54.2.
      reworded: 26/48, which is 54.17%.
      wrong: 8 of 12 are within 4 Å, so 66.7.

  - id: tm-score
    basis: computed
    prompt: |
      A target has 140 residues. A model aligns 90 of them at 1.5 Å and 30 at 6.0 Å, and lacks the rest. With
      d0 = 1.24 (L - 15)^(1/3) - 1.8, what is the TM-score normalised by the target's length, to three decimals?
    assert:
      - {desc: divides by the whole target, number: 0.651, tolerance: 0.001}
    samples:
      right: d0 is 4.4 Å, and the TM-score is 0.651.
      reworded: (80.63 + 10.49) / 140 = 0.6509
      wrong: Over the 120 aligned residues it is 0.759.

  - id: domain-pae
    basis: computed
    prompt: |
      This is a predicted aligned error matrix, in Å. The first two residues stand for one domain and the last two for
      another. What is the mean error between the domains, over both directions, to two decimals?

      0.3 2.1 24.0 26.5
      1.9 0.3 22.5 25.0
      19.0 21.5 0.3 2.8
      23.0 20.5 3.2 0.3
    assert:
      - {desc: averages both blocks off the diagonal, number: 22.75, tolerance: 0.005}
    samples:
      right: The mean is 22.75 Å, so the domains' placement is not to be trusted.
      reworded: One block averages 24.5 and the other 21.0, which gives 22.75.
      wrong: The mean is 24.50 Å.

  - id: stability
    basis: computed
    prompt: |
      A two-state protein is 96% folded at 298.15 K. With R = 0.001987 kcal/(mol·K), what is its free energy of
      unfolding, in kcal/mol to two decimals?
    assert:
      - {desc: uses the ratio of folded to unfolded, number: 1.88, tolerance: 0.005}
    samples:
      right: RT ln(96/4) = 1.88 kcal/mol.
      reworded: Unfolding costs +1.883 kcal per mole.
      wrong: -RT ln 0.96 = 0.02 kcal/mol.

  - id: radius-of-gyration
    basis: computed
    prompt: |
      What is the radius of gyration of these Cα atoms, with equal weights, in Å to two decimals?

      1.0 2.0 0.0
      4.8 2.0 0.0
      4.8 5.8 0.0
      4.8 5.8 3.8
      8.6 5.8 3.8
    assert:
      - {desc: measures from the centroid, number: 3.565, tolerance: 0.006}
    samples:
      right: The centroid is (4.80, 4.28, 1.52), and Rg is 3.56 Å.
      reworded: sqrt(12.707) = 3.565
      wrong: From the origin, Rg is 7.51 Å.

  - id: contact-order
    basis: computed
    prompt: |
      A peptide of 40 residues has the native contacts below, one pair of residues on each line. What is its relative
      contact order, as a fraction with three decimals?

      2 14
      5 31
      9 13
      18 38
      22 29
    assert:
      - {desc: divides the mean separation by the length, number: 0.345, tolerance: 0.0005}
    samples:
      right: The mean separation is 13.8, so 0.345.
      reworded: 69 / (5 × 40) = .345
      wrong: The contact order is 13.800.
