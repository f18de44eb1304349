skill_path: ../demo/invoice-chaser

trigger:
  positive:
    - Acme still hasn't paid and it's three weeks overdue. Draft a reminder for me
    - write a friendly nudge to a client who is 5 days late with payment
    - My customer owes me $4,200 and has ignored two emails. I need a final notice
    - Invoice 1042 is past due, can you chase it?
    - The client promised payment last Friday and nothing arrived. What do I send them?
    - Tell Brightline we're adding a late fee to their overdue balance
    - A customer can't pay the whole bill at once. Offer them a payment plan
    - I need a firmer second reminder email about the money we're owed
    - how do I politely tell a client their bill is overdue
    - Draft payment reminders for these four customers with unpaid balances
  negative:
    - Create a new invoice for 12 hours of design work
    - Which bookkeeping app is best for a freelancer?
    - How much sales tax do I charge in Ohio?
    - Schedule this month's transfers to our suppliers
    - Work out my hourly rate from last year's income
    - Write a cold pitch to a marketing agency
    - Set up a Stripe checkout page for my course
    - Categorise these receipts for my accountant
    - Forecast our cash flow for next quarter
    - Write a thank-you card for a long-standing partner

pass:
  - prompt: Invoice 1042 for $1,800 was due on 1 March and Dana has not paid. Draft a first reminder.
    assert:
      - {desc: puts the invoice number in the subject line, pattern: '(?i)subject.*1042'}
      - {desc: names the amount, pattern: '1,?800'}
      - {desc: names the due date, pattern: '1(st)? March|March 1'}
  - prompt: Brightline is 70 days late on invoice 877 for $4,200, after three reminders. I will go to small claims on 30 June. Write the last email.
    assert:
      - {desc: says that it is final, pattern: '(?i)final|last'}
      - {desc: gives the deadline, pattern: '30(th)? June|June 30'}
      - {desc: names the next step, pattern: '(?i)small claims'}
