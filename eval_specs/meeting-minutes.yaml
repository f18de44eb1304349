skill_path: ../demo/meeting-minutes

trigger:
  positive:
    - Here's the transcript of today's call. Pull out the decisions and action items
    - Who agreed to do what in this standup?
    - Turn my rough notes from the retro into something I can send round
    - I need a recap of the client call with owners and deadlines
    - Write up the minutes from this board meeting
    - list the action items in this Zoom transcript
    - I missed the standup, give me a recap from this transcript
    - What decisions came out of the retro? My notes are pasted below
    - Clean up these notes from the client call and say who has which deadline
    - Go through this transcript and find the owner of each action item
  negative:
    - Find a time next week when all six of us are free
    - Suggest an icebreaker for our team offsite
    - Help me write a job ad for a team lead
    - How many seconds are there in a fortnight?
    - Order a better microphone for the office
    - Make slides for Thursday's all-hands
    - My webcam doesn't work in Zoom
    - Plan a team lunch for twelve people
    - Summarise this research paper
    - Book the big conference room for Friday

pass:
  - prompt: "Write the minutes. Priya: I'll draft the pricing page by 19 May. Tom: Agreed, and we keep the free plan. Ana: What about existing customers?"
    assert:
      - {desc: has a section for decisions, pattern: '(?i)decisions'}
      - {desc: gives the action its owner and date, pattern: 'Priya.*(19 May|May 19)'}
      - {desc: keeps the unsettled question, pattern: '(?i)open questions'}
  - prompt: "Recap this standup. Lee: the login bug is fixed. Sam: somebody should renew the certificate before Friday."
    assert:
      - {desc: lists the certificate, pattern: '(?i)certificate'}
      - {desc: does not invent an owner, pattern: '(?i)unassigned'}
