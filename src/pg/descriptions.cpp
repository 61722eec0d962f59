#include "metagraph/pg/descriptions.h"

#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/formats/postgres_catalog.h"
#include "metagraph/pg/datums.h"
#include "metagraph/pg/transaction.h"

namespace metagraph::pg {
namespace {

// The server locks whatever a view uses in order to print it, and the rollback lets go of that.
void with_describing_settings(const std::function<void()>& read) {
  in_subtransaction([&] {
    for (const auto& [name, value] : formats::kDescribingSettings) set_for_now(name, value);
    read();
    return false;
  });
}

ArrayArgument array_of(const std::set<std::string>& texts) {
  ArrayArgument array(TEXTOID);
  for (const std::string& text : texts) array.add(std::string_view(text));
  return array;
}

RowHandler adding_to(std::vector<Description>& descriptions) {
  return [&descriptions](const Datum* values, const bool*) {
    const std::string_view document = bytes_of(values[1]);
    descriptions.push_back({DatumGetObjectId(values[0]), std::string(document)});
  };
}

struct Step {
  const std::set<ColumnId>* sources;
  std::set<ColumnId> columns;
};

// Columns that are all made from one wide row share a step, or their edges would be its square.
std::vector<Step> steps_of(const QueryLineage& lineage) {
  constexpr std::size_t kWide = 32;
  std::vector<Step> steps;
  std::map<std::set<ColumnId>, std::size_t> shared;
  for (const auto& [column, sources] : lineage.columns) {
    const std::size_t place = sources.size() < kWide
                                  ? steps.size()
                                  : shared.try_emplace(sources, steps.size()).first->second;
    if (place == steps.size()) steps.push_back({&sources});
    steps[place].columns.insert(column);
  }
  return steps;
}

class LineageDocument {
 public:
  // Without a `name`, it is the definition of its output.
  LineageDocument(const Tracked& tracked, std::optional<std::string> name)
      : tracked_(tracked), name_(std::move(name)) {}

  std::string of(const QueryLineage& lineage, std::string_view command) {
    const json::Value outputs = references(lineage.outputs);
    const std::string name = name_.value_or(cat(name_in(outputs), ":query"));
    json::Array guids(arena_);
    std::vector<json::Value> entities(1);
    for (const auto& [sources, columns] : steps_of(lineage)) {
      checkpoint();
      const json::Value inputs = references(*sources);
      const json::Value made = references(columns);
      if (inputs.elements().empty() || made.elements().empty()) continue;
      const json::Value guid = json::copied(cat('-', entities.size()), arena_);
      entities.push_back(column_process(name, inputs, made).add("guid", guid).value());
      guids.add(guid);
    }
    entities.front() =
        process(name_ ? "pg_query" : "pg_definition", attributes(name).add("command", command),
                links_of(references(lineage.inputs), outputs, name_ ? "" : "definedRelation")
                    .add("columnLineages", guids.value()))
            .add("guid", kQueryGuid)
            .value();
    return json::dump_in_order(json::Value::array(entities));
  }

 private:
  static constexpr std::string_view kQueryGuid = "-q";

  static DatabaseObject object_of(Oid relation) { return DatabaseObject::relation(relation); }
  static DatabaseObject object_of(const ColumnId& column) {
    return DatabaseObject::relation(column.relation, column.number);
  }

  template <typename Id>
  json::Value references(const std::set<Id>& ids) {
    json::Array array(arena_);
    for (const Id& id : ids) {
      const std::optional<ObjectName> name = tracked_.name_of(object_of(id));
      if (!name || name->type_name == "pg_index") continue;
      json::Object unique(arena_);
      unique.add("qualifiedName", arena_.copy(name->qualified(tracked_.database)));
      array.add(json::Object(arena_)
                    .add("typeName", name->type_name)
                    .add("uniqueAttributes", unique.value())
                    .value());
    }
    return array.value();
  }

  static std::string_view name_in(json::Value references) {
    if (references.elements().empty()) return {};
    return references.elements().front()["uniqueAttributes"]["qualifiedName"].text();
  }

  json::Object attributes(const std::string& name) {
    const std::string_view kept = arena_.copy(name);
    return json::Object(arena_).add("qualifiedName", kept).add("name", kept);
  }

  json::Object links_of(json::Value inputs, json::Value outputs, std::string_view owner) {
    json::Object links(arena_);
    links.add("inputs", inputs).add("outputs", outputs);
    if (!owner.empty() && !outputs.elements().empty()) links.add(owner, outputs.elements().front());
    return links;
  }

  json::Object column_process(const std::string& query, json::Value inputs, json::Value outputs) {
    const bool is_columns_own = !name_ && outputs.elements().size() == 1;
    const std::string_view first = name_in(outputs);
    return process(
        is_columns_own ? "pg_column_definition" : "pg_column_lineage",
        attributes(is_columns_own ? cat(first, ":query") : cat(query, ':', first)),
        links_of(inputs, outputs, is_columns_own ? "derivedColumn" : "").add("query", kQueryGuid));
  }

  json::Object process(std::string_view type_name, const json::Object& attributes,
                       const json::Object& links) {
    return json::Object(arena_)
        .add("typeName", type_name)
        .add("attributes", attributes.value())
        .add("relationshipAttributes", links.value());
  }

  const Tracked& tracked_;
  std::optional<std::string> name_;
  Arena arena_;
};

}  // namespace

std::vector<Description> describe_schemas(const Tracked& tracked,
                                          const std::set<std::string>& schemas) {
  std::set<std::string> wanted;
  std::ranges::set_intersection(schemas, tracked.schemas, std::inserter(wanted, wanted.end()));
  ArrayArgument names = array_of(wanted);
  std::vector<Description> descriptions;
  with_describing_settings([&] {
    run_on_latest(formats::kDescribeSchemas,
                  {text_argument(tracked.database), {TEXTARRAYOID, names.datum()}},
                  adding_to(descriptions));
  });
  return descriptions;
}

std::vector<Description> describe_relations(const Tracked& tracked,
                                            std::span<const Oid> relations) {
  ArrayArgument schemas = array_of(tracked.schemas);
  ArrayArgument ids(OIDOID);
  for (const Oid id : relations) ids.add(static_cast<std::int32_t>(id));
  std::vector<Description> descriptions;
  with_describing_settings([&] {
    run_on_latest(formats::kDescribeRelations,
                  {text_argument(tracked.database),
                   {TEXTARRAYOID, schemas.datum()},
                   {OIDARRAYOID, ids.datum()}},
                  adding_to(descriptions));
    for (const Oid id : relations) {
      const char kind = guarded([&] { return get_rel_relkind(id); });
      if (kind != RELKIND_VIEW && kind != RELKIND_MATVIEW) continue;
      const QueryLineage lineage = trace_view(id);
      if (!tracked.name_of(DatabaseObject::relation(id))) continue;
      const char* command = kind == RELKIND_VIEW ? "CREATE VIEW" : "CREATE MATERIALIZED VIEW";
      descriptions.push_back({id, describe_definition(tracked, lineage, command)});
    }
  });
  return descriptions;
}

std::string describe_definition(const Tracked& tracked, const QueryLineage& lineage,
                                std::string_view command) {
  return LineageDocument(tracked, std::nullopt).of(lineage, command);
}

std::string describe_query(const Tracked& tracked, const QueryLineage& lineage,
                           std::string_view command, const std::string& name) {
  return LineageDocument(tracked, name).of(lineage, command);
}

}  // namespace metagraph::pg
