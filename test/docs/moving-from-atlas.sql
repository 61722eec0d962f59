-- What the import has brought.
\ir warehouse.sql
