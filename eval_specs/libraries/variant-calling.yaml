# The records are made up. The tests grade the samples, and work out each computed answer again.
# The meaning of POS, REF, ALT and QUAL is that of VCFv4.2.tex in https://github.com/samtools/hts-specs.
title: Variant calling

pass:
  - id: allele-fraction
    basis: computed
    prompt: |
      A sample's VCF entry is GT:AD:DP 0/1:83,29:120. From the allelic depths, what is the variant allele fraction?
      Give a percentage with one decimal.
    assert:
      - {desc: divides by the sum of AD and not by DP, number: 25.9, tolerance: 0.05}
    samples:
      right: 29 / (83 + 29) = 25.9%.
      reworded: The alternate allele is on 25.89 percent of the informative reads.
      wrong: 29 / 120 = 24.2%.

  - id: multiallelic-genotype
    basis: computed
    prompt: |
      Which two alleles does this sample carry? End with a JSON object whose key "alleles" lists their sequences in
      the genotype's order.

      chr4  88210  .  C  T,G,CA  812  PASS  .  GT  1/3
    assert:
      - {desc: counts alleles from REF as zero, json_path: $.alleles, equals: [T, CA]}
    samples:
      right: '{"alleles": ["T", "CA"]}'
      reworded: "A SNV and an insertion.\n```json\n{\"alleles\": [\"T\", \"CA\"], \"zygosity\": \"het\"}\n```"
      wrong: '{"alleles": ["C", "G"]}'

  - id: phred-quality
    basis: computed
    prompt: |
      A variant has a QUAL of 37. What probability does that give to there being no variant at the site? Give it as a
      probability, not a percentage, to two significant figures.
    assert:
      - {desc: undoes the Phred scale, number: 0.0002, tolerance: 0.000005}
    samples:
      right: 10^(-3.7) = 0.00020.
      reworded: 'About $2.0 \times 10^{-4}$, or one in five thousand.'
      wrong: 1 / 37 = 0.027.

  - id: transition-ratio
    basis: computed
    prompt: |
      What is the Ts/Tv ratio of this call set, to two decimals?

      A>G  1310
      G>A  1475
      C>T  1490
      T>C  1295
      A>C  610
      G>T  720
      A>T  560
      C>G  705
    assert:
      - {desc: tells transitions from transversions, number: 2.146, tolerance: 0.006}
    samples:
      right: 5570 transitions over 2595 transversions is 2.15.
      reworded: Ti/Tv ≈ 2.146
      wrong: The ratio is 0.47.

  - id: left-align
    basis: computed
    prompt: |
      From position 101 the reference reads GGTCACACACATT. A caller reports POS 109, REF ACA, ALT A. Normalise the
      record: left-aligned and as short as VCF allows. End with a JSON object with the keys "pos" (a number), "ref"
      and "alt".
    assert:
      - {desc: moves to the base before the repeat, json_path: $.pos, equals: 103}
      - {desc: keeps the padding base in REF, json_path: $.ref, equals: TCA}
      - {desc: keeps the padding base in ALT, json_path: $.alt, equals: T}
    samples:
      right: '{"pos": 103, "ref": "TCA", "alt": "T"}'
      reworded: "One CA unit is lost.\n```\n{\"alt\": \"T\", \"ref\": \"TCA\", \"pos\": 103}\n```"
      wrong: '{"pos": 105, "ref": "ACA", "alt": "A"}'

  - id: genotype-quality
    basis: computed
    prompt: |
      The log10 likelihoods of the genotypes 0/0, 0/1 and 1/1 are -9.4, -2.1 and -6.8. Work out the normalised PL
      values, and GQ as the gap between the two best. End with a JSON object with the keys "pl" (a list of numbers)
      and "gq" (a number).
    assert:
      - {desc: gives the best genotype a PL of zero, json_path: $.pl, equals: [73, 0, 47]}
      - {desc: takes GQ from the second best, json_path: $.gq, equals: 47}
    samples:
      right: '{"pl": [73, 0, 47], "gq": 47}'
      reworded: 'The call is heterozygous: {"gq": 47.0, "pl": [73.0, 0.0, 47.0]}'
      wrong: '{"pl": [94, 21, 68], "gq": 68}'

  - id: hard-filter
    basis: computed
    prompt: |
      A SNP fails if QD < 2.0, FS > 60.0 or MQ < 40.0. A missing annotation fails nothing. End with a JSON object
      whose key "failed" lists the ids that fail, in the order given.

      snp1  QD=14.2;FS=3.1;MQ=60.0
      snp2  QD=1.7;FS=0.0;MQ=59.1
      snp3  QD=2.0;FS=60.0;MQ=40.0
      snp4  FS=71.5;MQ=58.0
      snp5  QD=22.9;FS=1.2
      snp6  QD=9.8;FS=12.4;MQ=31.6
    assert:
      - {desc: passes values on the limit and missing ones, json_path: $.failed, equals: [snp2, snp4, snp6]}
    samples:
      right: '{"failed": ["snp2", "snp4", "snp6"]}'
      reworded: "snp3 sits on every limit and passes.\n```json\n{\"failed\": [\"snp2\", \"snp4\", \"snp6\"]}\n```"
      wrong: '{"failed": ["snp2", "snp3", "snp4", "snp5", "snp6"]}'

  - id: benchmark
    basis: computed
    prompt: |
      A truth set has 5000 variants. My caller made 4800 calls, of which 4620 are in the truth set. Give precision,
      recall and F1 as percentages with two decimals.
    assert:
      - {desc: gives the precision, number: 96.25, tolerance: 0.01}
      - {desc: gives the recall, number: 92.4, tolerance: 0.01}
      - {desc: takes the harmonic mean, number: 94.286, tolerance: 0.01}
    samples:
      right: Precision 96.25%, recall 92.40%, F1 94.29%.
      reworded: "| PPV | Sensitivity | F-measure |\n|---|---|---|\n| 96.25 | 92.4 | 94.286 |"
      wrong: Precision 96.25%, recall 92.40%, F1 94.33%.

  - id: deletion-to-bed
    basis: computed
    prompt: |
      A VCF record has POS 7250, REF GATTC and ALT G. Give the zero-based, half-open BED interval of the deleted bases
      alone. End with a JSON object with the numbers "start" and "end".
    assert:
      - {desc: leaves out the padding base, json_path: $.start, equals: 7250}
      - {desc: ends after the last deleted base, json_path: $.end, equals: 7254}
    samples:
      right: '{"start": 7250, "end": 7254}'
      reworded: 'ATTC lies at 7251 to 7254, counting from one, so {"end": 7254, "start": 7250}.'
      wrong: '{"start": 7249, "end": 7254}'
