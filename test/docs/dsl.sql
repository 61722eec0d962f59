\ir warehouse.sql
