#include "metagraph/catalog/hook_rules.h"

#include <algorithm>
#include <array>
#include <set>
#include <unordered_set>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/sent_references.h"

namespace metagraph::catalog {
namespace {

using TypeAttribute = std::pair<std::string_view, std::string_view>;

struct OwnedList {
  std::string_view type;
  std::string_view attribute;
  std::string_view way_back;
};

constexpr auto kOwnedLists = std::to_array<OwnedList>({{"hive_table", "sd", "table"},
                                                       {"hive_table", "columns", "table"},
                                                       {"hive_table", "partitionKeys", "table"},
                                                       {"rdbms_instance", "databases", "instance"},
                                                       {"rdbms_db", "tables", "db"},
                                                       {"rdbms_table", "columns", "table"},
                                                       {"rdbms_table", "indexes", "table"},
                                                       {"rdbms_table", "foreign_keys", "table"}});

// Entities that only say more about another, and go with it.
constexpr auto kSubjects = std::to_array<TypeAttribute>({{"hive_db_ddl", "db"},
                                                         {"hive_table_ddl", "table"},
                                                         {"hive_process_execution", "process"},
                                                         {"hive_column_lineage", "query"}});

constexpr std::array<std::string_view, 2> kSides{"inputs", "outputs"};

// Hive's names are db@cluster, db.table@cluster, db.table.column@cluster and, for a storage
// descriptor, db.table@cluster_storage.
bool is_scratch(const SentName& name) {
  if (name.type != "hive_db" && name.type != "hive_table" && name.type != "hive_column" &&
      name.type != "hive_storagedesc") {
    return false;
  }
  std::string_view path = name.qualified_name.substr(0, name.qualified_name.find('@'));
  const auto next_part = [&] {
    const std::string_view part = path.substr(0, path.find('.'));
    path.remove_prefix(std::min(part.size() + 1, path.size()));
    return part;
  };
  if (equal_ignoring_case(next_part(), "_dummy_database")) return true;
  constexpr std::string_view kValuesTable = "values__tmp__table__";
  const std::string_view table = next_part();
  return equal_ignoring_case(table, "_dummy_table") ||
         equal_ignoring_case(table.substr(0, kValuesTable.size()), kValuesTable);
}

// The prefix is the path of the directory that holds this one. Old hooks sent its own.
std::optional<std::string_view> parent_prefix(std::string_view name, std::string_view prefix) {
  const std::size_t scheme_end = name.find("://");
  const std::size_t path = name.find('/', scheme_end + 3);
  if (scheme_end == std::string_view::npos || path == std::string_view::npos || prefix.empty() ||
      !name.substr(path).starts_with(cat(prefix, '@'))) {
    return std::nullopt;
  }
  if (prefix.ends_with('/')) prefix.remove_suffix(1);
  return prefix.substr(0, prefix.rfind('/') + 1);
}

class HookRules {
 public:
  HookRules(Document& document, const types::Registry& types, Arena& arena)
      : document_(document), types_(types), arena_(arena), names_(document) {}

  void apply(std::int64_t now) {
    drop_scratch();
    link_owned_to_owners();
    for_each_entity([&](EntityInput& entity) {
      if (is_hive_process(entity.type_name)) complete_process(entity, now);
      if (entity.type_name == "rdbms_table") complete_table(entity);
      if (entity.type_name == "aws_s3_v2_directory") correct_prefix(entity);
    });
    for (const EntityInput& entity : document_.referred) {
      if (wanted_.contains(entity.guid)) document_.entities.push_back(entity);
    }
  }

 private:
  template <typename Visit>
  void for_each_entity(Visit visit) {
    for (auto* entities : {&document_.entities, &document_.referred}) {
      for (EntityInput& entity : *entities) {
        checkpoint();
        visit(entity);
      }
    }
  }

  bool is_dropped(const SentName& name) const {
    return is_scratch(name) || dropped_.contains({name.type, name.qualified_name});
  }

  void drop(const EntityInput& entity) {
    dropped_.emplace(entity.type_name, sent_name(entity).qualified_name);
  }

  void drop_scratch() {
    bool has_scratch = false;
    for_each_entity([&](const EntityInput& entity) {
      has_scratch |= is_scratch(sent_name(entity));
      if (is_hive_process(entity.type_name)) has_scratch |= check_sides(entity);
    });
    for_each_entity([&](const EntityInput& entity) {
      for (const auto& [type, attribute] : kSubjects) {
        if (entity.type_name == type && is_dropped(names_.of(sent_link(entity, attribute)))) {
          drop(entity);
        }
      }
    });
    if (!has_scratch && dropped_.empty()) return;

    for (auto* entities : {&document_.entities, &document_.referred}) {
      std::erase_if(*entities,
                    [&](const EntityInput& each) { return is_dropped(sent_name(each)); });
    }
    for_each_entity([&](EntityInput& entity) {
      edit_references(entity, types_, arena_, [&](std::string_view, json::Value reference) {
        return is_dropped(names_.of(reference)) ? json::Value() : reference;
      });
    });
  }

  // Drops a process that scratch tables leave with an empty side. Returns whether it has any.
  bool check_sides(const EntityInput& process) {
    bool has_scratch = false;
    bool has_empty_side = false;
    std::vector<std::string_view> others;
    for (const std::string_view side : kSides) {
      const std::size_t before = others.size();
      for (const json::Value reference : sent_link(process, side).elements()) {
        const SentName name = names_.of(reference);
        if (is_scratch(name)) {
          has_scratch = true;
        } else {
          others.push_back(name.guid);
        }
      }
      has_empty_side |= others.size() == before;
    }
    if (has_scratch && has_empty_side) {
      drop(process);
      if (process.type_name == "hive_process") wanted_.insert(others.begin(), others.end());
    }
    return has_scratch;
  }

  // Old hooks leave out the way back, which is mandatory.
  void link_owned_to_owners() {
    std::unordered_map<std::string_view, json::Member> ways_back;  // By the owned one's guid.
    for_each_entity([&](const EntityInput& owner) {
      for (const auto& [type, attribute, way_back] : kOwnedLists) {
        if (owner.type_name != type) continue;
        const json::Value listed = owner.attributes[attribute];
        for (const json::Value owned : one_or_many(listed)) {
          const std::string_view guid = names_.of(owned).guid;
          if (guid.empty()) continue;
          ways_back.emplace(guid, json::Member{way_back, reference_to(sent_name(owner))});
          wanted_.insert(owner.guid);
        }
      }
    });
    for_each_entity([&](EntityInput& owned) {
      if (const auto found = ways_back.find(owned.guid); found != ways_back.end()) {
        relate(owned, found->second.key, found->second.value);
      }
    });
  }

  json::Value reference_to(const SentName& name) {
    const json::Value unique =
        json::Object(arena_).add("qualifiedName", name.qualified_name).value();
    return json::Object(arena_)
        .add("guid", name.guid)
        .add("typeName", name.type)
        .add("uniqueAttributes", unique)
        .value();
  }

  void relate(EntityInput& entity, std::string_view attribute, json::Value reference) {
    entity.relationship_attributes =
        with_member(entity.relationship_attributes, attribute, reference, arena_);
  }

  void complete_process(EntityInput& process, std::int64_t now) {
    json::Value& attributes = process.attributes;
    attributes = with_member(attributes, "name", attributes["qualifiedName"], arena_);
    if (process.type_name != "hive_process") return;
    for (const std::string_view time : {"startTime", "endTime"}) {
      if (!attributes[time].text().empty()) continue;
      attributes = with_member(attributes, time, json::integer(now, arena_), arena_);
    }
  }

  // From db.table@cluster.
  void complete_table(EntityInput& table) {
    const std::string_view name = sent_name(table).qualified_name;
    const std::string own_part = cat('.', table.attributes["name"].text(), '@');
    const std::size_t at = name.rfind(own_part);
    if (at == std::string_view::npos || !sent_link(table, "db").is_null()) return;
    const std::string db = cat(name.substr(0, at), name.substr(at + own_part.size() - 1));
    relate(table, "db", reference_to({{}, "rdbms_db", arena_.copy(db)}));
  }

  void correct_prefix(EntityInput& directory) {
    json::Value& attributes = directory.attributes;
    if (const auto prefix =
            parent_prefix(attributes["qualifiedName"].text(), attributes["objectPrefix"].text())) {
      attributes = with_member(attributes, "objectPrefix", json::Value::string(*prefix), arena_);
    }
  }

  Document& document_;
  const types::Registry& types_;
  Arena& arena_;
  SentNames names_;
  std::set<std::pair<std::string_view, std::string_view>> dropped_;  // Types and qualified names.
  std::unordered_set<std::string_view> wanted_;  // Referred entities to write in any case.
};

}  // namespace

void apply_hook_rules(Document& document, const types::Registry& types, std::int64_t now,
                      Arena& arena) {
  HookRules(document, types, arena).apply(now);
}

}  // namespace metagraph::catalog
