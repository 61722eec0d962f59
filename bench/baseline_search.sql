-- What the engineer would add to search those tables.
ALTER TABLE entity ADD words tsvector GENERATED ALWAYS AS (
  setweight(to_tsvector('simple', translate(coalesce(name, '') || ' ' || qualified_name, '_.@', '   ')), 'A') ||
  setweight(jsonb_to_tsvector('simple', attributes - 'name' - 'qualifiedName', '"string"'), 'B')
) STORED;
CREATE INDEX ON entity USING gin (words);
