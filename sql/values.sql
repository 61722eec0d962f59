-- Attribute values: what each type accepts, what it refuses, and what is stored.
\pset format unaligned
\pset tuples_only on
SET search_path = metagraph, public;
SELECT create_tenant('values', models => '{base}');
SET metagraph.tenant = 'values';

SELECT count(*) FROM create_types(jsonb_build_object(
  'enumDefs', '[{"name": "colour", "elementDefs": [{"value": "Red", "ordinal": 1}, {"value": "Blue", "ordinal": 2}]}]'::jsonb,
  'structDefs', '[{"name": "point", "attributeDefs": [
    {"name": "x", "typeName": "int"}, {"name": "note", "typeName": "string", "isOptional": true}]}]'::jsonb,
  'entityDefs', jsonb_build_array(jsonb_build_object('name', 'sample', 'superTypes', '["Referenceable"]'::jsonb,
    'attributeDefs', (SELECT jsonb_agg(jsonb_build_object('name', t, 'typeName', t, 'isOptional', true))
                      FROM unnest('{boolean,byte,short,int,long,float,double,biginteger,bigdecimal,string,date,colour,point}'::text[]) t)
    || '[{"name": "list", "typeName": "array<int>", "isOptional": true, "cardinality": "LIST", "valuesMaxCount": 3},
         {"name": "set", "typeName": "array<string>", "isOptional": true, "cardinality": "SET"},
         {"name": "map", "typeName": "map<int,array<date>>", "isOptional": true},
         {"name": "points", "typeName": "array<point>", "isOptional": true},
         {"name": "retries", "typeName": "int", "isOptional": true, "defaultValue": "3"},
         {"name": "serial", "typeName": "long", "isOptional": true, "isUnique": true},
         {"name": "log", "typeName": "array<string>", "isOptional": true, "options": {"isAppendOnPartialUpdate": "true"}},
         {"name": "notes", "typeName": "map<string,string>", "isOptional": true, "options": {"isAppendOnPartialUpdate": "true"}}]'),
    '{"name": "strict", "superTypes": ["Referenceable"], "attributeDefs": [
       {"name": "level", "typeName": "int", "defaultValue": "1"},
       {"name": "keys", "typeName": "array<string>", "cardinality": "LIST"}]}'::jsonb,
    '{"name": "computed", "superTypes": ["Asset"],
      "options": {"dynAttribute:qualifiedName": "{name}@{owner}.org"}}'::jsonb)));

-- Omitted primitives get their default or zero. Strings, enums and unique attributes stay unset.
SELECT count(*) FROM upsert('{"typeName": "sample", "attributes": {"qualifiedName": "s"}}');
SELECT jsonb_strip_nulls(attributes) FROM entities;

-- Sends each value in turn, and shows what is then stored or why it was refused.
CREATE FUNCTION pg_temp.try(attribute text, sent jsonb) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
  value jsonb;
BEGIN
  FOR value IN SELECT jsonb_array_elements(sent) LOOP
    BEGIN
      PERFORM patch(ref('sample', 's'), jsonb_build_object(attribute, value));
      RETURN NEXT format('%s -> %s', value, (SELECT attributes->attribute FROM entities));
    EXCEPTION WHEN OTHERS THEN
      RETURN NEXT format('%s %s', SQLSTATE, SQLERRM);
    END;
  END LOOP;
END $$;

SELECT pg_temp.try('boolean', '[true, "FALSE", 1, "yes"]');
-- A number loses its fraction before its range is checked. A string may have neither that nor blanks.
SELECT pg_temp.try('byte', '[127.9, -128.9, 128, "+5", "5.0", " 5", true]');
SELECT pg_temp.try('short', '[32767, -32769]');
SELECT pg_temp.try('int', '["-2147483648", 2147483648, [1], ""]');
SELECT pg_temp.try('long', '[9223372036854775807, 9223372036854775808, 1e3]');
SELECT pg_temp.try('float', '[0.1, 16777217, "2.5f", "NaN", "Infinity", "1e39"]');
SELECT pg_temp.try('double', '[0.1, 0.100000000001, " 1e3 ", -1.25e23, 1e-7, "1e309", "x"]');
-- Big numbers keep every digit, and decimals their scale.
SELECT pg_temp.try('biginteger', '[123456789012345678901234567890.9, "-7.9", "1e999999"]');
SELECT pg_temp.try('bigdecimal', '[1.50, 1.5, 9007199254740993, "1e-3", "1.2.3"]');
SELECT pg_temp.try('string', '["é\n", "", 12, true, {"a": ["b", 1]}]');
SELECT pg_temp.try('date', '[1000, "2000", "1970-01-02T00:00:00.000Z", "1970-01-01T02:00:00.5+02:00",
                            "1970-01-01T00:00:00-0130", "1970-01-03", "", "yesterday"]');
-- Fields roll over only in Atlas's own form.
SELECT pg_temp.try('date', '["1970-01-32T00:00:00.000Z", "1970-01-32", "2024-31-01", "2023-02-29", "01-02-24",
                            "2024-01-01 25:00:00"]');
-- An enum takes its values in any case, but not their ordinals.
SELECT pg_temp.try('colour', '["rED", 1, "green", null]');

-- Null gives a primitive its default again.
SELECT pg_temp.try('retries', '[9, null]');
SELECT pg_temp.try('int', '[null]');
SELECT pg_temp.try('string', '[null]');

-- Arrays drop nulls. A set drops repeats, and the same members in another order are no change.
SELECT pg_temp.try('list', '[[2, null, "1", 2], [], [1, 2, 3, 4], [1, "x"], "[1]", null]');
SELECT pg_temp.try('set', '[["b", "a", "b"], ["a", "b"], ["a", "c"]]');
-- Maps keep nulls, and their keys are checked too.
SELECT pg_temp.try('map', '[{"1": ["5"], "2": null}, {"3": []}, {"x": []}, {"1": [1, "x"]}, []]');
SELECT pg_temp.try('log', '[["a"], ["b", "a"], null]');
SELECT pg_temp.try('notes', '[{"a": "1", "b": "1"}, {"b": "2"}]');

-- A struct comes bare or wrapped, changes only in the keys sent, and is cleared by null.
SELECT pg_temp.try('point', '[{"note": "n"}, {"x": 1, "note": "n"},
                             {"typeName": "point", "attributes": {"x": 2}}, {"x": "y"}, 5, null]');
-- An element of an array inherits nothing from the one that it replaces.
SELECT pg_temp.try('points', '[[{"x": 1, "note": "n"}, {"x": 2}], [{"x": 3}], [{"x": 1}, {}], null]');

-- An error names the entity, the attribute and the value, and carries Atlas's code.
SELECT upsert('{"typeName": "sample", "attributes": {"qualifiedName": "t", "colour": "green"}}');
\echo :LAST_ERROR_SQLSTATE

-- Neither a default nor a stored value excuses a mandatory attribute, except in a patch.
SELECT upsert('{"typeName": "strict", "attributes": {"qualifiedName": "m", "keys": ["k"]}}');
\echo :LAST_ERROR_SQLSTATE
SELECT upsert('{"typeName": "strict", "attributes": {"qualifiedName": "m", "level": 2, "keys": []}}');
SELECT count(*) FROM upsert('{"typeName": "strict", "attributes": {"qualifiedName": "m", "level": 2, "keys": ["k"]}}');
SELECT upsert('{"typeName": "strict", "attributes": {"qualifiedName": "m", "level": 3}}');
SELECT patch(ref('strict', 'm'), '{"level": 3}') ? 'mutatedEntities';
SELECT patch(ref('strict', 'm'), '{"level": null}');

-- Unknown attributes are ignored with a warning, inside structs too.
SELECT count(*) FROM patch(ref('sample', 's'), '{"Int": 1, "size": 2, "point": {"x": 1, "y": 2}}');

-- A template overwrites what was sent, unless one of its inputs is missing.
SELECT count(*) FROM upsert('[
  {"typeName": "computed", "attributes": {"qualifiedName": "sent", "name": "a", "owner": "b"}},
  {"typeName": "computed", "attributes": {"qualifiedName": "kept", "name": "a"}}]');
SELECT qualified_name FROM entities WHERE type_name = 'computed' ORDER BY 1;

-- What is read can be sent back without a change, even the null of a number that an import kept.
SELECT load($$SELECT '{"typeName": "sample", "attributes": {"qualifiedName": "i", "int": null}}'::jsonb$$,
            keep_guids => true)->'created';
SELECT qualified_name, upsert(get(guid)) FROM entities WHERE type_name = 'sample' ORDER BY 1;

SELECT drop_tenant('values');
