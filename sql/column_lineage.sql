-- The sources of each column, for each construct of SQL.
\set ECHO none
\i sql/include/tracking_helpers.sql
\set ECHO all
SELECT create_tenant('column_lineage', 1, '{base}');
SET metagraph.tenant = 'column_lineage';
CREATE SCHEMA traced;
SET search_path = traced, metagraph;
CREATE TYPE pair AS (x int, y int);
CREATE TABLE a (id int PRIMARY KEY, x int, y int, tags text[], doc jsonb, p pair);
CREATE TABLE b (id int, u int, v int);
CREATE TABLE c (m int, n int);
CREATE TABLE target (id int PRIMARY KEY, one int, two int, list int[]);
SELECT track_schema('traced');

CREATE FUNCTION pg_temp.view(query text, OUT lineage text) LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE 'CREATE VIEW v AS ' || query;
  lineage := pg_temp.lineage_of(to_regclass('v'));
  DROP VIEW v;
END $$;

-- Expressions. What only filters, groups or sorts is no source.
SELECT pg_temp.view('SELECT * FROM b');
SELECT pg_temp.view('SELECT x + y AS s, 1 AS k, x::text AS t FROM a WHERE id > 0 ORDER BY doc');
SELECT pg_temp.view('SELECT CASE WHEN id > 0 THEN x ELSE 0 END AS k, coalesce(x, y) AS c FROM a');
SELECT pg_temp.view($$SELECT tags[x] AS t, doc ->> 'k' AS d, (p).y AS f, ARRAY[x, y] AS l FROM a$$);
SELECT pg_temp.view('SELECT DISTINCT ON (id) x FROM a ORDER BY id, y LIMIT (SELECT max(m) FROM c)');
SELECT pg_temp.view('SELECT 1 AS k');
SELECT pg_temp.view('SELECT tableoid::int AS t FROM a');

-- Whole rows.
SELECT pg_temp.view('SELECT to_jsonb(b) AS j, (b).u AS u, (ROW(id, v)).f2 AS f FROM b');
SELECT pg_temp.view('SELECT to_jsonb(s) AS j FROM (SELECT x, y FROM a WHERE id = 1) s');
SELECT pg_temp.view('SELECT (r).v FROM (SELECT b AS r FROM b) s');

-- Joins.
SELECT pg_temp.view('SELECT x, u FROM a JOIN b ON a.id = b.id JOIN c ON m = y');
SELECT pg_temp.view('SELECT id FROM a LEFT JOIN b USING (id)');
SELECT pg_temp.view('SELECT id FROM a RIGHT JOIN b USING (id)');
SELECT pg_temp.view('SELECT id FROM a NATURAL FULL JOIN b');
SELECT pg_temp.view('SELECT j.* FROM (b CROSS JOIN c) j (k, l)');
SELECT pg_temp.view('SELECT one.x, other.y FROM a one JOIN a other ON one.id = other.x');
SELECT pg_temp.view('SELECT s FROM a, LATERAL (SELECT x + u AS s FROM b WHERE v = y) l');

-- Subqueries.
SELECT pg_temp.view('SELECT k FROM (SELECT j + 1 AS k, y FROM (SELECT x AS j, y FROM a) s) t');
SELECT pg_temp.view('SELECT (SELECT max(u) + x FROM b WHERE b.id = a.id) AS k FROM a');
SELECT pg_temp.view('SELECT x IN (SELECT u FROM b) AS i, ARRAY(SELECT v FROM b) AS l FROM a');
SELECT pg_temp.view('SELECT x, EXISTS (SELECT u FROM b WHERE v = y) AS e FROM a');
SELECT pg_temp.view('SELECT x FROM a WHERE y IN (SELECT u FROM b) AND NOT EXISTS (TABLE c)');

-- WITH queries.
SELECT pg_temp.view('WITH w (k, l) AS (SELECT x, y FROM a), z AS (SELECT k + u AS s FROM w, b) TABLE z');
SELECT pg_temp.view('WITH w AS (SELECT x FROM a) SELECT (WITH w AS (SELECT u AS x FROM b) SELECT max(x) FROM w) AS i, x FROM w');
SELECT pg_temp.view('WITH unused AS (TABLE c) SELECT x FROM a');
SELECT pg_temp.view('WITH RECURSIVE r (k, l) AS (SELECT x, y FROM a UNION SELECT l, u FROM r, b WHERE k = v) TABLE r');
SELECT pg_temp.view('WITH RECURSIVE r AS (SELECT id, x FROM a UNION ALL SELECT b.id, u FROM r, b)
                     SEARCH DEPTH FIRST BY x SET place CYCLE id SET looped USING path SELECT x, looped FROM r');

-- Set operations.
SELECT pg_temp.view('SELECT x, y FROM a UNION SELECT u, 1 FROM b UNION ALL SELECT n, m FROM c');
SELECT pg_temp.view('SELECT x FROM a INTERSECT SELECT u FROM b');
SELECT pg_temp.view('SELECT x FROM a EXCEPT (SELECT u FROM b UNION SELECT m FROM c)');
SELECT pg_temp.view('(SELECT x FROM a ORDER BY y LIMIT 1) UNION SELECT u FROM b ORDER BY 1');

-- Aggregates and windows.
SELECT pg_temp.view('SELECT u, sum(v), count(*) FROM b GROUP BY u, id HAVING max(id) > 0');
SELECT pg_temp.view('SELECT sum(x) FILTER (WHERE y > 0), array_agg(x ORDER BY id) FROM a');
SELECT pg_temp.view('SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY x) AS median FROM a');
SELECT pg_temp.view('SELECT u, v, GROUPING(u, v) FROM b GROUP BY ROLLUP (u, v)');
SELECT pg_temp.view('SELECT rank() OVER (ORDER BY u), sum(v) OVER w FROM b WINDOW w AS (PARTITION BY id)');

-- Functions and lists in FROM.
SELECT pg_temp.view('SELECT t, n FROM a, unnest(tags) WITH ORDINALITY AS e (t, n)');
SELECT pg_temp.view('SELECT r.* FROM a, ROWS FROM (jsonb_each(doc), generate_series(x, y)) r (k, v, g)');
SELECT pg_temp.view('SELECT e.* FROM a, LATERAL (VALUES (x, 1), (y, id)) e (k, l)');
SELECT pg_temp.view('SELECT u FROM b TABLESAMPLE system (1)');

-- A view of a view leads to that, and a tag goes all the way.
CREATE VIEW near AS SELECT x + u AS s, y FROM a JOIN b USING (id);
CREATE MATERIALIZED VIEW far (total) AS SELECT sum(s) FROM near WHERE y > 0;
SELECT pg_temp.lineage_of('far');
SELECT count(*) FROM create_types('{"classificationDefs": [{"name": "PII"}]}');
SELECT tag(ref('a'::regclass, 'x'), 'PII');
SELECT pg_temp.short(qualified_name) FROM tags JOIN tracked_objects USING (guid, qualified_name) ORDER BY 1;
CREATE OR REPLACE VIEW near AS SELECT m AS s, y, x FROM a, c;
SELECT pg_temp.lineage_of('near');
-- Copies that have lost their route stay until somebody removes them.
SELECT count(*) FROM stranded_tags(remove => true);
SELECT pg_temp.short(qualified_name) FROM tags JOIN tracked_objects USING (guid, qualified_name) ORDER BY 1;

-- Tags reach generated columns too.
ALTER TABLE a ADD twice int GENERATED ALWAYS AS (2 * x) STORED, ADD plain int DEFAULT 1;
SELECT column_name FROM tags JOIN tracked_objects USING (guid) WHERE relation = 'a'::regclass ORDER BY 1;

-- Columns that are all made from one wide row share a process.
SELECT format('CREATE TABLE wide (%s)', string_agg(format('c%s int', n), ', ')) AS command FROM generate_series(1, 40) n \gset
:command;
CREATE VIEW patched AS SELECT r.* FROM wide, jsonb_populate_record(wide, '{}') r;
SELECT is_process, count(*) FROM upstream(ref('patched'::regclass, 'c7')) GROUP BY 1 ORDER BY 1;
SELECT is_process, count(*) FROM downstream(ref('wide'::regclass, 'c7')) GROUP BY 1 ORDER BY 1;

-- A table made by a query keeps its lineage while both ends last.
CREATE TABLE made (k) AS SELECT s + u, v FROM near, b WITH NO DATA;
SELECT pg_temp.lineage_of('made');
SELECT m, n + 1 AS o INTO selected FROM c;
SELECT pg_temp.lineage_of('selected');
PREPARE prepared (int) AS SELECT s FROM near WHERE y = $1;
CREATE TABLE executed AS EXECUTE prepared (1);
SELECT pg_temp.lineage_of('executed');
CREATE TABLE IF NOT EXISTS executed AS SELECT u FROM b;
SELECT pg_temp.lineage_of('executed');
ALTER TABLE made RENAME k TO renamed;
ALTER TABLE made DROP v, ADD w int;
SELECT pg_temp.lineage_of('made');

-- Statements given as text.
CREATE FUNCTION pg_temp.write(statement text) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
  PERFORM record_lineage(statement, 'job');
  RETURN pg_temp.lineage_of('target');
END $$;
SELECT pg_temp.write('INSERT INTO target (two, id) SELECT x + y, b.id FROM a JOIN b ON u = x');
SELECT pg_temp.write('INSERT INTO target VALUES ($1, (SELECT max(m) FROM c), DEFAULT)');
SELECT pg_temp.write('INSERT INTO target VALUES (1, (SELECT max(m) FROM c)), (2, (SELECT max(u) FROM b))');
SELECT pg_temp.write('INSERT INTO target SELECT id, u FROM b ON CONFLICT (id) DO UPDATE SET two = excluded.one');
SELECT pg_temp.write('UPDATE target t SET one = one + x, list[y] = 1 FROM a WHERE a.id = t.id');
SELECT pg_temp.write('UPDATE target SET (two, one) = (SELECT u, v FROM b WHERE b.id = target.id)');
SELECT pg_temp.write('INSERT INTO target VALUES (1) ON CONFLICT (id) DO UPDATE SET (one, two) = (SELECT u, v FROM b)');
SELECT pg_temp.write('MERGE INTO target USING a ON true WHEN MATCHED AND x > 0 THEN UPDATE SET (one, two) = (SELECT u, v FROM b)
                      WHEN MATCHED THEN UPDATE SET (id, two) = (TABLE c)');
SELECT pg_temp.write('UPDATE target SET one = two');
SELECT pg_temp.write('MERGE INTO target t USING (SELECT id, u, v FROM b) s ON s.id = t.id
                      WHEN MATCHED AND v > 0 THEN UPDATE SET one = u WHEN MATCHED THEN DELETE
                      WHEN NOT MATCHED THEN INSERT (id, two) VALUES (s.id, u + v)');
SELECT pg_temp.write('WITH moved AS (DELETE FROM c RETURNING n) INSERT INTO target SELECT n FROM moved');
SELECT pg_temp.write('WITH w AS (INSERT INTO c SELECT x, y FROM a RETURNING n) INSERT INTO target SELECT n FROM w');
SELECT pg_temp.lineage_of('c');
SELECT count(*) FROM target;

-- Without a name, each text is one process.
SELECT record_lineage('UPDATE b SET u = v') = record_lineage('UPDATE b SET u = v'),
       record_lineage('UPDATE b SET u = v') = record_lineage('UPDATE b SET v = id');
SELECT record_lineage('UPDATE c SET m = n') AS first \gset
ALTER TABLE c RENAME TO former;
CREATE TABLE c (m int, n int);
SELECT record_lineage('UPDATE c SET m = n') = :'first';
SELECT pg_temp.short(pg_temp.refusals($$record_lineage('UPDATE c SET m = n', current_database() || '.traced.near:query')$$));
SELECT pg_temp.refusals($$record_lineage('TABLE a')$$, $$record_lineage('DELETE FROM a')$$,
  $$record_lineage('DROP TABLE a')$$, $$record_lineage('')$$, $$record_lineage('SELECT 1 INTO t')$$,
  $$record_lineage('UPDATE a SET x = 1; UPDATE a SET x = 2')$$, $$record_lineage('UPDATE a SET z = 1')$$,
  $$record_lineage('UPDAT a')$$, $$record_lineage(NULL)$$,
  $$record_lineage('UPDATE pg_class SET relname = 1')$$);
SELECT pg_temp.write('INSERT INTO target SELECT relpages, x FROM pg_class, a');

SELECT * FROM verify();
SELECT drop_tenant('column_lineage');
SET client_min_messages = warning;
DROP SCHEMA traced CASCADE;
