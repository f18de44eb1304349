skill_path: ../demo/sql-tuner

trigger:
  positive:
    - This Postgres query takes 40 seconds. Can you speed it up?
    - Help me read this EXPLAIN ANALYZE plan
    - Which index would make this query faster?
    - Why is PostgreSQL doing a sequential scan when I have an index?
    - our orders query is slow and times out in production
    - Rewrite this join so the query isn't so slow
    - This SQL query got slow after we hit ten million rows
    - Tune this SQL query, the EXPLAIN plan shows a nested loop
    - Should I use a composite index or two separate indexes for this slow query?
    - Speed up my slow pagination query
  negative:
    - Turn these CSV files into spreadsheets with charts
    - Schedule database backups for our PostgreSQL data
    - Reset the PostgreSQL database password
    - Write a schema migration for the PostgreSQL database
    - Merge the data in these CSV files and spreadsheets
    - Make a pivot table from the data in this spreadsheet
    - Load a CSV file into a database table
    - Add pivot tables and charts to my spreadsheet
    - Take a database backup before the schema migration
    - My laptop takes ages to boot

pass:
  - prompt: SELECT * FROM orders WHERE customer_id = 42 does a sequential scan over 4 million rows and returns 12. Fix it.
    assert:
      - {desc: builds the index without blocking writes, pattern: '(?i)CREATE INDEX CONCURRENTLY'}
      - {desc: indexes the filtered column, pattern: '\(customer_id'}
      - {desc: measures again, pattern: 'EXPLAIN'}
  - prompt: The planner expects 10 rows from the events table and gets 900,000. What should I try first?
    assert:
      - {desc: blames the statistics, pattern: '(?i)statistics'}
      - {desc: refreshes them, pattern: 'ANALYZE'}
