skill_path: ../demo/sql-tuner

trigger:
  positive:
    - This Postgres query takes 40 seconds. Can you speed it up?
    - Help me read this EXPLAIN ANALYZE plan
    - Which index would make this query faster?
    - Why is PostgreSQL doing a sequential scan when I have an index?
    - our orders query times out in production
    - Rewrite this join so the query isn't so slow
    - The SQL behind the dashboard got slow after we hit ten million rows
    - Tune this SQL, the plan shows a nested loop
    - Should I use a composite index or two separate indexes for this slow query?
    - Pagination queries with a big OFFSET keep getting slower
  negative:
    - Turn this CSV file into a spreadsheet with a chart
    - Set up nightly backups for the database
    - I forgot the database password. How do I reset it?
    - Write a migration that renames two tables in the database
    - Merge these two CSV files and remove duplicate data
    - Make a pivot table from the data in this spreadsheet
    - Restore last night's database backup onto staging
    - Design a schema for a library's books and loans
    - Rotate the passwords for all our database users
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
