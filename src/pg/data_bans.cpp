#include "metagraph/pg/data_bans.h"

#include <algorithm>
#include <map>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/lookup.h"
#include "metagraph/graph/tag_cells.h"
#include "metagraph/pg/guard.h"
#include "metagraph/pg/query_lineage.h"
#include "metagraph/pg/session.h"
#include "metagraph/pg/tenant_schema.h"
#include "metagraph/pg/text_rules.h"

namespace metagraph::pg {
namespace {

using catalog::Policy;
using catalog::Privilege;

// The server's statistics hold samples of every column.
constexpr auto kStatistics = std::to_array<std::string_view>(
    {"pg_stats", "pg_stats_ext", "pg_stats_ext_exprs", "pg_statistic", "pg_statistic_ext_data"});
constexpr auto kSampleColumns = std::to_array<std::string_view>(
    {"most_common_vals", "most_common_elems", "histogram_bounds", "range_bounds_histogram",
     "stavalues1", "stavalues2", "stavalues3", "stavalues4", "stavalues5", "stxdmcv", "stxdexpr"});

bool shows_statistics(Oid relation) {
  const std::optional<ObjectName> name = name_of(DatabaseObject::relation(relation));
  return name && name->schema == "pg_catalog" &&
         std::ranges::count(kStatistics, name->relation) > 0;
}

// A parallel query can neither call GetLatestSnapshot() nor begin a subtransaction.
void reading_latest(const std::string& tenant, const SessionWork& work) {
  ResourceOwner statement = CurrentResourceOwner;
  guarded([&] {
    CurrentResourceOwner = ResourceOwnerCreate(statement, "metagraph policies");
    InvalidateCatalogSnapshot();
    PushActiveSnapshot(GetCatalogSnapshot(InvalidOid));
  });
  try {
    with_session(tenant, Purpose::Read, std::nullopt, work);
  } catch (const Error& error) {
    if (error.code() != Code::TenantNotFound || has_data_guard(TenantNames(tenant))) throw;
  }
  guarded([&] {
    PopActiveSnapshot();
    ResourceOwner own = std::exchange(CurrentResourceOwner, statement);
    for (const ResourceReleasePhase phase :
         {RESOURCE_RELEASE_BEFORE_LOCKS, RESOURCE_RELEASE_LOCKS, RESOURCE_RELEASE_AFTER_LOCKS}) {
      ResourceOwnerRelease(own, phase, false, false);
    }
    ResourceOwnerDelete(own);
  });
}

// A relation, as column 0, or one of its columns.
struct Part {
  int column = 0;
  ObjectName name;
};

std::vector<Part> parts_of(Oid relation) {
  std::vector<Part> parts;
  for (int column = 0, last = count_columns(relation); column <= last; ++column) {
    if (auto name = name_of(DatabaseObject::relation(relation, column))) {
      parts.push_back({column, std::move(*name)});
    }
  }
  return parts;
}

// The bans of one relation, of which each column has at most one for a policy.
class BanList {
 public:
  void add(const Part& part, Ban ban) {
    if (!listed_.emplace(part.column, ban.policy.get()).second) return;
    ban.column = part.column;
    ban.object = cat(part.column == 0 ? "" : cat("column ", in_quotes(part.name.part), " of "),
                     "relation ", in_quotes(part.name.relation));
    bans_.push_back(std::move(ban));
  }

  const std::vector<Ban>& bans() const { return bans_; }

 private:
  std::vector<Ban> bans_;
  std::set<std::pair<int, const Policy*>> listed_;
};

class BanFinder {
 public:
  BanFinder(TableSession& session, const Tracked& tracked) : session_(session), tracked_(tracked) {
    const Policies all = session.policies();
    for (const Policy& policy : *all) {
      if (policy.is_on_data()) policies_.emplace_back(all, &policy);
    }
  }

  const std::vector<Ban>& bans_of(Oid relation) {
    const auto [place, is_new] = lists_.try_emplace(relation);
    BanList& list = place->second;
    if (!is_new) return list.bans();
    guarded(check_stack_depth);
    const std::vector<Part> parts = parts_of(relation);
    if (shows_statistics(relation)) add_samples(parts, list);
    for (const Oid member : family_of(relation)) {
      consulted_.insert(member);
      add_namesakes(parts, member, list);
    }
    if (!parts.empty() && parts[0].name.type_name == "pg_view") add_sources(parts, relation, list);
    return list.bans();
  }

  const std::set<Oid>& consulted() const { return consulted_; }

 private:
  catalog::UniqueName unique_name(std::string_view type_name, std::string_view qualified_name) {
    const json::Value unique =
        json::Object(arena_).add("qualifiedName", arena_.copy(qualified_name)).value();
    return catalog::UniqueName::of({{}, type_name, unique}, session_.types(), arena_);
  }

  // nullptr for a name that no entity has.
  std::vector<const graph::Record*> records_of(std::span<const catalog::UniqueName> names) {
    catalog::load_unique_names(graph_, names);
    std::vector<const graph::Record*> records;
    for (const catalog::UniqueName& name : names) {
      records.push_back(catalog::match_unique(graph_, session_.types(), name));
    }
    return records;
  }

  void add_samples(std::span<const Part> parts, BanList& list) {
    for (const Part& part : parts) {
      if (std::ranges::count(kSampleColumns, part.name.part) == 0) continue;
      for (const auto& policy : policies_) {
        list.add(part, {.policy = policy,
                        .reason = cat("it may hold values that policy ", in_quotes(policy->name),
                                      " denies")});
      }
    }
  }

  void add_namesakes(std::span<const Part> parts, Oid member, BanList& list) {
    std::vector<std::pair<const Part*, std::string>> namesakes;
    std::vector<catalog::UniqueName> names;
    for (const Part& part : parts) {
      const int column = guarded([&] { return get_attnum(member, part.name.part.c_str()); });
      const auto name = tracked_.name_of(DatabaseObject::relation(member, column));
      if (!name || (column == 0 && part.column != 0)) continue;
      namesakes.emplace_back(&part, name->qualified(tracked_.database));
      names.push_back(unique_name(name->type_name, namesakes.back().second));
    }
    const std::vector<const graph::Record*> records = records_of(names);
    for (std::size_t i = 0; i < names.size(); ++i) {
      const auto& [part, qualified_name] = namesakes[i];
      if (records[i] == nullptr) {
        add_uncatalogued(*part, {names[i].type, qualified_name}, list);
      } else {
        add_catalogued(*part, catalog::read_profile(session_, records[i]->id, arena_).value(),
                       list);
      }
    }
  }

  static catalog::Ruling rule(const Policy& policy, const catalog::Profile& entity) {
    checkpoint();
    return catalog::Rules(Level::Read, {&policy}, matches_cached_pattern)
        .rule({Privilege::DataRead, &entity});
  }

  void add_catalogued(const Part& part, const catalog::Profile& entity, BanList& list) {
    for (const auto& policy : policies_) {
      const catalog::Ruling ruling = rule(*policy, entity);
      if (ruling.is_allowed()) continue;
      list.add(part, {.policy = policy,
                      .reason = reason_for(ruling, Privilege::DataRead, Level::Read),
                      .tag = ruling.tag != nullptr ? ruling.tag->symbol : graph::Symbol::None});
    }
  }

  // It may be a tagged one under a new name.
  void add_uncatalogued(const Part& part, const catalog::Profile& entity, BanList& list) {
    for (const auto& policy : policies_) {
      Policy whatever_its_tags = *policy;
      whatever_its_tags.where.tags.reset();
      if (rule(whatever_its_tags, entity).is_allowed()) continue;
      list.add(part, {.policy = policy,
                      .reason = cat("policy ", in_quotes(policy->name), " may deny it, since ",
                                    in_quotes(entity.name), " is not in the catalog yet")});
    }
  }

  // Whether the process that makes this part of a view blocks the tag.
  bool blocks(const Part& part, graph::Symbol tag) {
    if (tag == graph::Symbol::None || !tracked_.covers(part.name)) return false;
    const std::array process{
        unique_name(part.column == 0 ? "pg_definition" : "pg_column_definition",
                    cat(part.name.qualified(tracked_.database), ":query"))};
    const graph::Record* record = records_of(process)[0];
    return record != nullptr &&
           std::ranges::count(graph::blocks_in(record->extras), tag, &graph::Block::type) > 0;
  }

  void add_sources(std::span<const Part> parts, Oid view, BanList& list) {
    QueryLineage lineage = trace_view(view);
    for (const Oid input : lineage.inputs) lineage.columns[{view, 0}].insert({input, 0});
    for (const Part& part : parts) {
      for (const auto& [relation, column] : lineage.columns[{view, part.column}]) {
        for (Ban ban : bans_of(relation)) {
          checkpoint();
          if (ban.column != column || blocks(part, ban.tag)) continue;
          ban.reason = cat("it is made from ", ban.object, ": ", ban.reason);
          list.add(part, std::move(ban));
        }
      }
    }
  }

  TableSession& session_;
  const Tracked& tracked_;
  Arena arena_;
  graph::Workspace graph_{session_.store(), arena_};
  std::vector<std::shared_ptr<const Policy>> policies_;
  std::map<Oid, BanList> lists_;
  std::set<Oid> consulted_;
};

}  // namespace

std::set<Oid> family_of(Oid relation) {
  std::set<Oid> family = ancestors_of(relation);
  const List* others = guarded([&] { return find_all_inheritors(relation, NoLock, nullptr); });
  for (int i = 0; i < list_length(others); ++i) family.insert(list_nth_oid(others, i));
  return family;
}

bool may_have_bans(const Tracked& tracked, Oid relation, const std::set<Oid>& family) {
  return shows_statistics(relation) || std::ranges::any_of(family, [&](Oid member) {
           return tracked.name_of(DatabaseObject::relation(member)).has_value();
         });
}

Policies latest_policies(const std::string& tenant) {
  Policies policies = std::make_shared<std::vector<Policy>>();
  reading_latest(tenant, [&](TableSession& session) { policies = session.policies(); });
  return policies;
}

Bans read_bans(const Tracked& tracked, Oid relation) {
  Bans bans;
  reading_latest(tracked.tenant, [&](TableSession& session) {
    BanFinder finder(session, tracked);
    bans.list = finder.bans_of(relation);
    bans.consulted = finder.consulted();
  });
  return bans;
}

}  // namespace metagraph::pg
