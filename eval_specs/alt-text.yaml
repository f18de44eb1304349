skill_path: ../demo/alt-text

trigger:
  positive:
    - Describe this photo for a blind reader
    - Our accessibility audit flagged 30 images. Can you fix them?
    - How should a screen reader announce this diagram?
    - Is this icon decorative, or does it need describing?
    - Write alt text for the hero image on our homepage
    - make this infographic work for people who use screen readers
    - These screenshots in the docs failed the accessibility check
    - What should a screen reader say for our logo?
    - I need descriptions of these illustrations for blind students
    - The audit says our product photos aren't accessible
  negative:
    - Resize these files to 800 pixels wide
    - Generate some artwork for my album cover
    - Check the commas in this article
    - Plan next month's blog posts
    - Raise the colour contrast of these buttons
    - Compress this PNG without losing quality
    - Convert these HEIC files to JPEG
    - Pick a font pairing for my blog
    - Crop the background out of my headshot
    - Add subtitles to this video

pass:
  - prompt: Write the img tag for signups.png, a line chart in which sign-ups double from March to June and then level off.
    assert:
      - {desc: "sets the attribute, within 125 characters", pattern: 'alt="[^"]{10,125}"'}
      - {desc: states the conclusion, pattern: '(?i)doubl'}
  - prompt: divider.svg is a wavy line between two sections of the page. What markup should it have?
    assert:
      - {desc: leaves the attribute empty, pattern: 'alt=""'}
      - {desc: says why, pattern: '(?i)decorative|adds nothing|skip'}
