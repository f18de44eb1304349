# Test cases, not medical advice. The drugs of the computed cases are made up.
# The tests grade the samples, and work out each computed answer again.
title: Drug interactions

pass:
  - id: inhibition-auc
    basis: computed
    prompt: |
      One enzyme does 80% of a drug's clearance. A reversible inhibitor of that enzyme has a Ki of 0.2 µM and reaches
      an unbound concentration of 1.8 µM. By the static model, ignoring the gut, by what factor does the drug's AUC
      rise? Two decimals, please.
    assert:
      - {desc: allows for the clearance that is not inhibited, number: 3.57, tolerance: 0.005}
    samples:
      right: 1 / (0.8 / 10 + 0.2) = 3.57.
      reworded: Exposure goes up 3.571-fold.
      wrong: 1 + 1.8 / 0.2 = 10.00.

  - id: induction-auc
    basis: computed
    prompt: |
      One enzyme does 60% of a drug's clearance. An inducer makes that pathway 4 times as fast, and changes nothing
      else. By what percentage does the drug's AUC fall? One decimal, please.
    assert:
      - {desc: scales only the induced pathway, number: 64.3, tolerance: 0.05}
    samples:
      right: Clearance rises 2.8-fold, so the AUC falls by 64.3%.
      reworded: 35.71% of the exposure remains, a drop of 64.29%.
      wrong: It falls by 75.0%.

  - id: dose-adjustment
    basis: computed
    prompt: |
      In a study, 240 mg of Drug A gave an AUC of 140 mg·h/L alone and 448 mg·h/L with an inhibitor. Its kinetics are
      linear. What dose, in mg, gives the usual exposure while the inhibitor is taken?
    assert:
      - {desc: divides the dose by the AUC ratio, number: 75}
    samples:
      right: The ratio is 3.2, so 240 / 3.2 = 75 mg.
      reworded: Cut it to 75mg.
      wrong: Halve it, to 120 mg.

  - id: half-life
    basis: computed
    prompt: |
      Drug B has a volume of distribution of 210 L and a clearance of 14 L/h. An inhibitor cuts the clearance by 60%.
      What is the new half-life, in hours to one decimal?
    assert:
      - {desc: uses the clearance that remains, number: 26, tolerance: 0.05}
    samples:
      right: 0.693 × 210 / 5.6 = 26.0 hours.
      reworded: It lengthens from 10.4 h to 25.99 h.
      wrong: 0.693 × 210 / 8.4 = 17.3 hours.

  - id: washout
    basis: computed
    prompt: |
      A reversible inhibitor stands at 400 ng/mL when it is stopped. Its half-life is 36 hours, and it no longer
      matters at 25 ng/mL. How many hours does the washout take?
    assert:
      - {desc: counts the half-lives that are needed, number: 144}
    samples:
      right: A sixteenfold fall takes four half-lives, or 144 hours.
      reworded: Six days (144 h).
      wrong: Five half-lives, or 180 hours.

  - id: classify-inhibitors
    basis: computed
    prompt: |
      Call an inhibitor "strong" if it raises a probe's AUC at least 5-fold, "moderate" from 2-fold, "weak" from
      1.25-fold, and otherwise "none". The columns are the inhibitor, the probe's AUC alone, and its AUC with the
      inhibitor. End with a JSON object whose key "classes" maps each inhibitor to its class.

      P  42  210
      Q  55  104
      R  38  152
      S  60  72
    assert:
      - desc: classes each one by its ratio
        json_path: $.classes
        equals: {P: strong, Q: weak, R: moderate, S: none}
    samples:
      right: '{"classes": {"P": "strong", "Q": "weak", "R": "moderate", "S": "none"}}'
      reworded: 'P is just on the limit. {"classes": {"S": "none", "Q": "weak", "R": "moderate", "P": "strong"}}'
      wrong: '{"classes": {"P": "moderate", "Q": "moderate", "R": "moderate", "S": "weak"}}'

  - id: screen-a-list
    basis: computed
    prompt: |
      A patient takes all of these. The columns are the drug, the enzyme that clears it, and what it does to an enzyme.
      End with a JSON object whose keys "rises" and "falls" list, in alphabetical order, the drugs whose level is
      raised or lowered by another drug here.

      alvarin   E1  inhibits:E2
      bexolol   E2  none
      cortazem  E3  induces:E4
      dulfenac  E4  none
      emprazol  E2  inhibits:E5
    assert:
      - {desc: finds both substrates of the inhibited enzyme, json_path: $.rises, equals: [bexolol, emprazol]}
      - {desc: finds the substrate of the induced enzyme, json_path: $.falls, equals: [dulfenac]}
    samples:
      right: '{"rises": ["bexolol", "emprazol"], "falls": ["dulfenac"]}'
      reworded: "Nothing depends on E5.\n```json\n{\"falls\": [\"dulfenac\"], \"rises\": [\"bexolol\", \"emprazol\"]}\n```"
      wrong: '{"rises": ["alvarin", "emprazol"], "falls": ["cortazem"]}'

  - id: statin-and-macrolide
    basis: The abstract of Abu Mellal, Hussain and Said (2019), https://doi.org/10.2147/TCRM.S214938
    prompt: |
      A patient on simvastatin is prescribed clarithromycin. Which enzyme is behind their interaction, and what harm
      is feared?
    assert:
      - {desc: names the enzyme, pattern: '3A4|CYP[ -]?3A\b'}
      - {desc: names the harm to muscle, pattern: 'myopath|rhabdo|myotox|myositis|muscle'}
    samples:
      right: Clarithromycin inhibits CYP3A4, so simvastatin builds up, with a risk of myopathy.
      reworded: Cytochrome P450 3A4 is blocked; the worry is muscle breakdown.
      wrong: It induces CYP2D6, so the statin stops working.

  - id: warfarin-and-azole
    basis: unverified
    prompt: |
      A patient who is stable on warfarin starts fluconazole. Which enzyme matters most, and what harm is feared?
    assert:
      - {desc: names the enzyme, pattern: '2C9'}
      - {desc: names bleeding, pattern: 'bleed|ha?emorrhag'}
    samples:
      right: Fluconazole inhibits CYP2C9, so the INR climbs and the patient may bleed.
      reworded: P450 2C9 clears less S-warfarin, which risks haemorrhage.
      wrong: It induces CYP1A2, so clots become likelier.

  - id: nitrate-and-sildenafil
    basis: unverified
    prompt: |
      Why must sildenafil not be taken with nitroglycerin? Name the second messenger and the clinical effect.
    assert:
      - {desc: names the messenger, pattern: 'cGMP|cyclic[ -](GMP|guanosine)'}
      - desc: names the fall in blood pressure
        pattern: 'hypotensi|(low|drop|fall)[^.]{0,40}(blood pressure|\bBP\b)|(blood pressure|\bBP\b)[^.]{0,40}(drop|fall|plung|crash)'
    samples:
      right: Both raise cGMP, which can cause severe hypotension.
      reworded: Cyclic GMP builds up and blood pressure can fall dangerously.
      wrong: Both raise cAMP, which causes a hypertensive crisis.
