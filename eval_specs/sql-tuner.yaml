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
    - Turn this CSV file into a spreadsheet with a chart
    - Schedule database backups every night
    - Reset my database password
    - Write a schema migration that renames a table
    - Merge the data in these two CSV files
    - Make a pivot table from the data in this spreadsheet
    - Restore the latest database backup
    - Chart the sales data in my spreadsheet
    - Rotate all of our database passwords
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
