skill_path: ../demo/sheet-builder

trigger:
  positive:
    - Build an Excel workbook from these exported orders
    - Add a summary sheet with formulas for each region
    - Make a graph of monthly revenue in this workbook
    - I need an Excel summary of these rows by month
    - Turn this export into a workbook with a graph
    - Turn these CSV files into a spreadsheet
    - Make a pivot table from this data
    - Add charts and pivot tables to my spreadsheet
  negative:
    - Why is this Postgres query so slow?
    - Write the release notes for version 3
    - Draft a reminder for an unpaid invoice
    - Install Docker on my new laptop
    - Take minutes from this call
    - Which index would help this join?

pass:
  - prompt: My rows are on a sheet named Data, with the region in column B and the amount in column D. Total them by region.
    assert:
      - {desc: uses a formula, pattern: 'SUMIFS?\('}
      - {desc: refers to the raw rows, pattern: 'Data!'}
