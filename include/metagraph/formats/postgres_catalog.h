// Queries that turn a PostgreSQL database's system catalogs into documents of the model "postgres".
// Tracking runs them in the host database and a crawl in another, so both write the same entities.
//
// In each, $1 is the database's name in the catalog, and $2 the schemas that are catalogued.
// Nothing outside those is referred to. Each row has an oid, and a document as json.
#pragma once

#include <array>
#include <utility>

namespace metagraph::formats {

/// The queries need these, so that their text does not depend on who asks.
constexpr std::array<std::pair<const char*, const char*>, 8> kDescribingSettings{{
    {"search_path", "pg_catalog, pg_temp"},
    {"quote_all_identifiers", "off"},
    {"standard_conforming_strings", "on"},
    {"DateStyle", "ISO, YMD"},
    {"IntervalStyle", "postgres"},
    {"TimeZone", "UTC"},
    {"extra_float_digits", "1"},
    {"bytea_output", "hex"},
}};

/// Each schema, with its database. That must have an instance, and since names leave out the
/// server, all share one.
constexpr const char* kDescribeSchemas = R"sql(
SELECT n.oid, json_build_array(
  json_build_object('typeName', 'pg_schema', 'attributes', json_build_object(
    'qualifiedName', format('%I.%I', $1::text, nspname), 'name', nspname,
    'comment', obj_description(n.oid, 'pg_namespace'),
    'owner', pg_get_userbyid(nspowner), 'role', pg_get_userbyid(nspowner)),
    'relationshipAttributes', json_build_object('database', '-1')),
  json_build_object('typeName', 'pg_database', 'guid', '-1', 'attributes', json_build_object(
    'qualifiedName', quote_ident($1), 'name', $1),
    'relationshipAttributes', json_build_object('instance', '-2')),
  json_build_object('typeName', 'rdbms_instance', 'guid', '-2', 'attributes', json_build_object(
    'qualifiedName', 'PostgreSQL', 'name', 'PostgreSQL', 'rdbms_type', 'PostgreSQL')))
FROM pg_namespace n WHERE nspname = ANY ($2::text[]::name[]))sql";

/// Each table or view among the oids $3, followed by its columns, indexes and foreign keys.
constexpr const char* kDescribeRelations = R"sql(
SELECT c.oid, array_to_json(json_build_object(
  'typeName', CASE WHEN relkind IN ('v', 'm') THEN 'pg_view' ELSE 'pg_table' END, 'guid', '-t',
  'attributes', CASE WHEN relkind IN ('v', 'm')
    THEN jsonb_build_object('definition', pg_get_viewdef(c.oid))
    ELSE jsonb_build_object(
      'partition_key', CASE relkind WHEN 'p' THEN pg_get_partkeydef(c.oid) END,
      'partition_bound', pg_get_expr(relpartbound, c.oid),
      'server', (SELECT srvname FROM pg_foreign_table JOIN pg_foreign_server s ON s.oid = ftserver
                 WHERE relkind = 'f' AND ftrelid = c.oid))
    END || jsonb_build_object(
    'qualifiedName', own.name, 'name', relname,
    'type', CASE WHEN relkind = 'v' THEN 'view' WHEN relkind = 'm' THEN 'materialized view'
                 WHEN relkind = 'f' THEN 'foreign table' WHEN relkind = 'p' THEN 'partitioned table'
                 WHEN relispartition THEN 'partition' ELSE 'table' END,
    'comment', (SELECT description FROM pg_description
                WHERE (objoid, classoid, objsubid) = (c.oid, c.tableoid, 0)),
    'owner', pg_get_userbyid(relowner), 'role', pg_get_userbyid(relowner)),
  'relationshipAttributes', jsonb_build_object(
    'db', json_build_object('typeName', 'pg_database', 'uniqueAttributes',
                            json_build_object('qualifiedName', quote_ident($1::text))),
    'namespace', json_build_object('typeName', 'pg_schema', 'uniqueAttributes',
                                   json_build_object('qualifiedName', own.schema)),
    'columns', coalesce(columns.guids, '[]'),
    'indexes', coalesce(indexes.guids, '[]'),
    'foreign_keys', coalesce(keys.guids, '[]')) ||
    CASE WHEN relkind IN ('v', 'm') THEN jsonb_build_object()
         ELSE jsonb_build_object('parents', coalesce(parents.refs, '[]')) END
  ) || columns.entities || indexes.entities || keys.entities)
FROM unnest($3::oid[]) AS wanted (oid)
JOIN pg_class c ON c.oid = wanted.oid AND relkind IN ('r', 'p', 'f', 'v', 'm')
JOIN pg_namespace n ON n.oid = relnamespace AND nspname = ANY ($2::text[]::name[]),
LATERAL (
  SELECT format('%I.%I', $1::text, nspname) AS schema,
         format('%I.%I.%I', $1::text, nspname, relname) AS name,
         (SELECT conkey FROM pg_constraint WHERE conrelid = c.oid AND contype = 'p') AS key
  OFFSET 0) own,
LATERAL (
  SELECT array_agg(p.oid ORDER BY inhseqno) AS oids, array_agg(name ORDER BY inhseqno) AS names,
         json_agg(json_build_object('typeName', 'pg_table', 'uniqueAttributes',
                                    json_build_object('qualifiedName', name))
                  ORDER BY inhseqno) AS refs
  FROM pg_inherits JOIN pg_class p ON p.oid = inhparent
  JOIN pg_namespace pn ON pn.oid = p.relnamespace AND pn.nspname = ANY ($2::text[]::name[]),
       format('%I.%I.%I', $1::text, pn.nspname, p.relname) AS name
  WHERE inhrelid = c.oid) parents,
LATERAL (
  SELECT json_agg('-' || attnum ORDER BY attnum) AS guids, array_agg(json_build_object(
    'typeName', 'pg_column', 'guid', '-' || attnum,
    'attributes', json_build_object(
      'qualifiedName', own.name || '.' || quote_ident(attname), 'name', attname,
      'position', attnum, 'data_type', format_type(atttypid, atttypmod),
      'length', CASE WHEN atttypid IN (1042, 1043) AND atttypmod > 4 THEN atttypmod - 4 END,
      'isNullable', NOT attnotnull, 'isPrimaryKey', coalesce(attnum = ANY (own.key), false),
      'default_value', CASE WHEN atthasdef THEN (SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef
                                                 WHERE (adrelid, adnum) = (attrelid, attnum)) END,
      'comment', (SELECT description FROM pg_description
                  WHERE (objoid, classoid, objsubid) = (c.oid, c.tableoid, attnum))),
    'relationshipAttributes', json_build_object('table', '-t',
      'generatedFrom', CASE attgenerated WHEN '' THEN ARRAY[]::text[] ELSE ARRAY(
        SELECT '-' || refobjsubid FROM pg_attrdef d
        JOIN pg_depend ON (classid, objid, refclassid) = (d.tableoid, d.oid, c.tableoid)
        WHERE (adrelid, adnum, refobjid) = (attrelid, attnum, attrelid)
          AND refobjsubid > 0 AND refobjsubid <> attnum
        ORDER BY refobjsubid) END,
      'parents', CASE attinhcount WHEN 0 THEN '[]' ELSE (
        SELECT coalesce(json_agg(json_build_object('typeName', 'pg_column', 'uniqueAttributes',
                 json_build_object('qualifiedName', p.name || '.' || quote_ident(a.attname)))), '[]')
        FROM unnest(parents.oids, parents.names) AS p (oid, name)
        WHERE EXISTS (SELECT FROM pg_attribute pa
                      WHERE (pa.attrelid, pa.attname) = (p.oid, a.attname))) END)
    ) ORDER BY attnum) AS entities
  FROM pg_attribute a WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped) columns,
LATERAL (
  SELECT json_agg('-i' || i.oid ORDER BY i.relname) AS guids, array_agg(json_build_object(
    'typeName', 'pg_index', 'guid', '-i' || i.oid,
    'attributes', json_build_object(
      'qualifiedName', own.name || '.' || quote_ident(i.relname), 'name', i.relname,
      'index_type', (SELECT amname FROM pg_am WHERE oid = i.relam),
      'isUnique', indisunique, 'isPrimaryKey', indisprimary, 'definition', pg_get_indexdef(i.oid),
      'comment', coalesce(obj_description(i.oid, 'pg_class'), (
        SELECT obj_description(oid, 'pg_constraint') FROM pg_constraint
        WHERE conrelid = c.oid AND conindid = i.oid AND contype IN ('p', 'u', 'x')))),
    'relationshipAttributes', json_build_object('table', '-t', 'columns', ARRAY(
      SELECT '-' || k FROM unnest(indkey[0:indnkeyatts - 1]) AS k WHERE k > 0))
    ) ORDER BY i.relname) AS entities
  FROM pg_index JOIN pg_class i ON i.oid = indexrelid
  WHERE indrelid = c.oid AND (indisvalid OR i.relkind = 'I')) indexes,
LATERAL (
  SELECT json_agg('-k' || k.oid ORDER BY conname) AS guids, array_agg(json_build_object(
    'typeName', 'pg_foreign_key', 'guid', '-k' || k.oid,
    'attributes', json_build_object(
      'qualifiedName', own.name || '.' || quote_ident(conname), 'name', conname,
      'definition', pg_get_constraintdef(k.oid), 'comment', obj_description(k.oid, 'pg_constraint')),
    'relationshipAttributes', json_build_object(
      'table', '-t', 'key_columns', ARRAY(SELECT '-' || each FROM unnest(conkey) AS each),
      'references_table', CASE WHEN far.name IS NOT NULL THEN json_build_object(
        'typeName', 'pg_table', 'uniqueAttributes', json_build_object('qualifiedName', far.name)) END,
      'references_columns', ARRAY(
        SELECT json_build_object('typeName', 'pg_column', 'uniqueAttributes',
                 json_build_object('qualifiedName', far.name || '.' || quote_ident(attname)))
        FROM unnest(confkey) WITH ORDINALITY AS each (number, place)
        JOIN pg_attribute ON (attrelid, attnum) = (confrelid, number)
        WHERE far.name IS NOT NULL ORDER BY place))
    ) ORDER BY conname) AS entities
  FROM pg_constraint k LEFT JOIN LATERAL (
    SELECT format('%I.%I.%I', $1::text, fn.nspname, f.relname) AS name
    FROM pg_class f JOIN pg_namespace fn ON fn.oid = f.relnamespace
    WHERE f.oid = confrelid AND fn.nspname = ANY ($2::text[]::name[]) OFFSET 0) far ON true
  -- A key that refers to a partitioned table has a hidden copy for each partition.
  WHERE conrelid = c.oid AND contype = 'f' AND NOT EXISTS (
    SELECT FROM pg_constraint whole WHERE whole.oid = k.conparentid AND whole.conrelid = c.oid)
  ) keys)sql";

/// The query of each view among the oids $3, with the relations that it depends on. Tracking does
/// without this, since it can read the query itself.
constexpr const char* kDescribeViewSources = R"sql(
SELECT c.oid, json_build_array(json_build_object(
  'typeName', 'pg_definition',
  'attributes', json_build_object(
    'qualifiedName', name || ':query', 'name', name || ':query',
    'command', CASE relkind WHEN 'v' THEN 'CREATE VIEW' ELSE 'CREATE MATERIALIZED VIEW' END),
  'relationshipAttributes', json_build_object(
    'definedRelation', reference, 'outputs', ARRAY[reference], 'inputs', ARRAY(
      SELECT json_build_object('typeName', 'pg_relation', 'uniqueAttributes', json_build_object(
               'qualifiedName', format('%I.%I.%I', $1::text, sn.nspname, s.relname)))
      FROM pg_class s JOIN pg_namespace sn ON sn.oid = s.relnamespace
      WHERE s.oid <> c.oid AND s.relkind IN ('r', 'p', 'f', 'v', 'm')
        AND sn.nspname = ANY ($2::text[]::name[]) AND s.oid IN (
          SELECT refobjid FROM pg_depend
          WHERE (classid, objid, refclassid) = (rule.tableoid, rule.oid, c.tableoid))
      ORDER BY sn.nspname, s.relname))))
FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
JOIN pg_rewrite rule ON ev_class = c.oid AND ev_type = '1',
     format('%I.%I.%I', $1::text, nspname, relname) AS name,
     json_build_object('typeName', 'pg_view', 'uniqueAttributes',
                       json_build_object('qualifiedName', name)) AS reference
WHERE c.oid = ANY ($3::oid[]) ORDER BY c.oid)sql";

}  // namespace metagraph::formats
