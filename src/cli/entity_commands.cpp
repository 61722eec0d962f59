// metagraph get, search and lineage
#include <iostream>

#include "metagraph/cli/commands.h"
#include "metagraph/cli/table.h"

namespace metagraph::cli {
namespace {

// What is set of an entity, a line for each value and for each entity that it refers to.
constexpr const char* kDescribe = R"sql(
  WITH entity (e) AS MATERIALIZED (SELECT metagraph.get($1, min_ext_info => true) -> 'entity')
  SELECT name, value FROM entity, LATERAL (
    SELECT 1 AS part, place, key AS name, e ->> key AS value
    FROM unnest('{guid,typeName,status}'::text[]) WITH ORDINALITY AS k (key, place)
    UNION ALL
    SELECT 2, 0, key, value #>> '{}' FROM jsonb_each(e -> 'attributes')
    WHERE value NOT IN ('null', '[]') AND NOT e -> 'relationshipAttributes' ? key
    UNION ALL
    SELECT 3, place, key, concat(far ->> 'typeName', ':', coalesce(far ->> 'qualifiedName', far ->> 'guid'),
                                 CASE WHEN 'DELETED' IN (far ->> 'relationshipStatus', far ->> 'entityStatus')
                                      THEN ' (deleted)' END)
    FROM jsonb_each(e -> 'relationshipAttributes'),
         jsonb_path_query(value, '$[*] ? (exists(@.guid))') WITH ORDINALITY AS f (far, place)
    UNION ALL
    SELECT 4, 0, 'tag', concat(t ->> 'typeName', CASE WHEN t -> 'entityGuid' <> e -> 'guid' THEN ' (propagated)' END)
    FROM jsonb_array_elements(e -> 'classifications') t
    UNION ALL
    SELECT 5, 0, key, e ->> key FROM unnest('{labels,customAttributes,businessAttributes}'::text[]) key
    WHERE e -> key <> '[]') AS lines
  ORDER BY part, CASE part WHEN 1 THEN '' ELSE name END COLLATE "C", place, value)sql";

void add_get(CLI::App& program, Context& context) {
  const auto entity = std::make_shared<std::string>();
  CLI::App& get =
      add_command(program, "get", "Show an entity", {"get hive_table:sales.orders@prod"});
  add_entity(get, *entity);
  get.callback([&context, entity] {
    const Arguments guid{context.guid_of(*entity)};
    if (context.options.json) return context.print_document("metagraph.get($1)", guid);
    print_table(std::cout, context.database().query(kDescribe, guid), Headings::Left);
  });
}

void add_search(CLI::App& program, Context& context) {
  struct Given {
    std::vector<std::string> words;
    std::vector<std::string> filters;
    Text type;
    Text tag;
    Text term;
    Text limit;
    Text dsl;
    bool with_deleted = false;
  };
  const auto given = std::make_shared<Given>();
  CLI::App& search =
      add_command(program, "search", "Find entities",
                  {"search cust email --type hive_column", "search --tag PII --where owner=etl",
                   R"(search --dsl 'hive_table where db.name = "sales"')"});
  const std::array criteria{
      search.add_option("words", given->words, "Words, \"phrases\", AND, OR, NOT and *"),
      &add_text(search, "--type", given->type, "A type, with its subtypes"),
      &add_text(search, "--tag", given->tag, "A tag, direct or propagated"),
      &add_text(search, "--term", given->term, "A glossary term"),
      search.add_option("--where", given->filters, "An attribute's value; may be repeated")
          ->type_name("NAME=VALUE")
          ->allow_extra_args(false),
      &add_count(search, "--limit", given->limit, "The most entities to show; default: 25"),
      search.add_flag("--deleted", given->with_deleted, "Deleted entities too")};
  CLI::Option& dsl = add_text(search, "--dsl", given->dsl, "A query in Atlas's DSL instead");
  for (CLI::Option* each : criteria) dsl.excludes(each);

  search.callback([&context, given] {
    if (given->dsl) {
      return context.print_page("SELECT * FROM metagraph.dsl($1)", {given->dsl},
                                "type_name, qualified_name, selected", "Raise the query's limit.");
    }
    if (given->words.empty() && given->filters.empty() && !given->type && !given->tag &&
        !given->term) {
      throw CLI::RequiredError("One of words, --type, --tag, --term, --where and --dsl");
    }
    context.print_page(
        "SELECT * FROM metagraph.search(array_to_string($1::text[], ' '), $2, $3, $4, $5, $6, "
        "max_rows => $7)",
        {array_of(given->words), given->type, given->tag, given->term, object_of(given->filters),
         given->with_deleted ? "true" : "false", given->limit.value_or("25")},
        "type_name, qualified_name, concat(name, CASE WHEN is_near_match THEN ' (near match)' END) "
        "AS name",
        "Raise --limit.");
  });
}

void add_lineage(CLI::App& program, Context& context) {
  struct Given {
    std::string entity;
    std::string direction = "both";
    std::string format = "text";
    Text depth;
  };
  const auto given = std::make_shared<Given>();
  CLI::App& lineage =
      add_command(program, "lineage", "Draw where an entity's data comes from and goes",
                  {"lineage hive_table:sales.orders@prod --direction downstream --depth 2",
                   "lineage hive_table:sales.orders@prod --format dot | dot -Tsvg > lineage.svg"});
  add_entity(lineage, given->entity);
  lineage.add_option("--direction", given->direction, "Default: both")
      ->check(CLI::IsMember({"upstream", "downstream", "both"}));
  lineage.add_option("--format", given->format, "Default: text")
      ->check(CLI::IsMember({"text", "mermaid", "dot"}));
  add_count(lineage, "--depth", given->depth, "The most processes to cross; default: all");
  lineage.callback([&context, given] {
    const std::string guid = context.guid_of(given->entity);
    if (context.options.json) {
      if (given->format != "text") throw CLI::ExcludesError("--json", "--format");
      context.print_rows(
          "SELECT 'upstream' AS direction, * FROM metagraph.upstream($1::uuid, $3) WHERE $2 <> "
          "'downstream' UNION ALL "
          "SELECT 'downstream', * FROM metagraph.downstream($1::uuid, $3) WHERE $2 <> 'upstream'",
          {guid, given->direction, given->depth}, "*");
      return;
    }
    const std::string drawing = context.database()
                                    .value("SELECT metagraph.render($1, $2, $3, $4)",
                                           {guid, given->format, given->direction, given->depth})
                                    .value();
    std::cout << drawing << (drawing.ends_with('\n') ? "" : "\n");
  });
}

}  // namespace

void add_entity_commands(CLI::App& program, Context& context) {
  add_get(program, context);
  add_search(program, context);
  add_lineage(program, context);
}

}  // namespace metagraph::cli
