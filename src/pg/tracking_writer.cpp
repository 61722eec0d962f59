#include "metagraph/pg/tracking_writer.h"

#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/deletion.h"
#include "metagraph/catalog/provenance.h"
#include "metagraph/catalog/records.h"
#include "metagraph/catalog/renaming.h"
#include "metagraph/catalog/upsert.h"
#include "metagraph/formats/entity_input.h"
#include "metagraph/pg/descriptions.h"
#include "metagraph/pg/session.h"
#include "metagraph/pg/transaction.h"

namespace metagraph::pg {
namespace {

using catalog::Editor;
using catalog::UniqueName;
using graph::Record;

constexpr int kEntitiesPerPlan = 1000;
constexpr std::size_t kDropsPerPlan = 50;

// `plan` may be run more than once, and what its last run leaves counts.
void write(const Tracked& tracked, const std::function<void(Editor&)>& plan) {
  with_session(tracked.tenant, Purpose::Write, std::nullopt, [&](catalog::Session& session) {
    Arena arena;
    catalog::write(
        session, arena,
        [&](Editor& editor) {
          plan(editor);
          // DDL acts on the present. A plan that finds nothing to do in the past is not checked.
          if (IsolationUsesXactSnapshot() &&
              !session.still_holds(editor.graph().reads_to_check())) {
            throw Error(Code::ConcurrentChange,
                        "the catalog has changed since the transaction took its snapshot");
          }
          return true;
        },
        graph::Origin::Tracking);
  });
}

bool is_refusal(const Error& error) { return error.code() != Code::ConcurrentChange; }

void take_part(const Tracked& tracked, Refusals refusals, const std::function<void()>& part) {
  if (refusals == Refusals::Throw) return part();
  try {
    in_subtransaction([&] {
      part();
      return true;
    });
  } catch (const Error& error) {
    if (!is_refusal(error)) throw;
    warn_of_gap(tracked.tenant, "has left out part of a schema", error.what(),
                "Remove the cause, and call metagraph.track_schema() again.");
  }
}

UniqueName unique_name(Editor& editor, std::string_view type_name, std::string_view name) {
  const json::Value unique = json::Object(editor.arena()).add("qualifiedName", name).value();
  return UniqueName::of({{}, type_name, unique}, editor.types(), editor.arena());
}

const Record* find(Editor& editor, std::string_view type_name, std::string_view name) {
  return catalog::match_unique(editor.graph(), editor.types(),
                               unique_name(editor, type_name, name));
}

void plan_drops(Editor& editor, std::span<const Fate> drops) {
  std::vector<UniqueName> names;
  for (const Fate& drop : drops)
    names.push_back(unique_name(editor, drop.type_name, drop.from.name));
  catalog::load_unique_names(editor.graph(), names);
  std::vector<graph::VertexId> ids;
  for (const UniqueName& name : names) {
    const Record* record = catalog::match_unique(editor.graph(), editor.types(), name);
    if (record != nullptr) ids.push_back(record->id);
  }
  catalog::plan_delete(editor, ids);
}

void rename(const Tracked& tracked, const Fate& fate) {
  std::optional<catalog::Renaming> renaming;
  write(tracked, [&](Editor& editor) {
    renaming.reset();
    const Record* record = find(editor, fate.type_name, fate.from.name);
    if (record == nullptr) return;
    // The name is free in the database, so whatever has it here is left over.
    const Fate leftover{fate.type_name, fate.to};
    plan_drops(editor, {&leftover, 1});
    renaming.emplace(editor, *record, fate.to.name).plan_some(editor);
  });
  while (renaming && !renaming->is_done()) {
    const catalog::Renaming rest = *renaming;
    write(tracked, [&](Editor& editor) { renaming.emplace(rest).plan_some(editor); });
  }
}

void apply_fates(const Tracked& tracked, std::span<const Fate> fates, Refusals refusals) {
  const std::size_t most = refusals == Refusals::Throw ? kDropsPerPlan : 1;
  while (!fates.empty()) {
    const auto few = fates.first(std::min(fates.size(), most));
    const std::span drops(few.begin(), std::ranges::find_if_not(few, &Fate::is_drop));
    take_part(tracked, refusals, [&] {
      if (drops.empty()) return rename(tracked, fates.front());
      write(tracked, [&](Editor& editor) { plan_drops(editor, drops); });
    });
    fates = fates.subspan(std::max<std::size_t>(drops.size(), 1));
  }
}

// An owner that someone has set stays. A table that now has a view's name replaces it.
void meet_stored(Editor& editor, std::span<catalog::Document> documents) {
  std::vector<UniqueName> names;
  for (const catalog::Document& document : documents) {
    const catalog::EntityInput& entity = document.entities.front();
    const bool is_relation = entity.type_name == "pg_table" || entity.type_name == "pg_view";
    names.push_back(unique_name(editor, is_relation ? "pg_relation" : entity.type_name,
                                entity.attributes["qualifiedName"].text()));
  }
  catalog::load_unique_names(editor.graph(), names);
  for (std::size_t i = 0; i < documents.size(); ++i) {
    catalog::EntityInput& entity = documents[i].entities.front();
    const Record* stored = catalog::match_unique(editor.graph(), editor.types(), names[i]);
    if (stored == nullptr) continue;
    const types::Type& type = editor.type_of(*stored);
    if (!type.is_a(editor.types().require(entity.type_name))) {
      catalog::plan_delete(editor, {&stored->id, 1});
      continue;
    }
    const std::optional<std::string_view> owner =
        catalog::text_of(type.attribute("owner"), *stored);
    if (owner && owner != catalog::text_of(type.attribute("role"), *stored)) {
      entity.attributes = json::with_member(entity.attributes, "owner", json::Value::string(*owner),
                                            editor.arena());
    }
  }
}

// What exists in the database is no longer for the sync that made its entity to delete.
void adopt(Editor& editor, const Record& record) {
  catalog::Provenance provenance = catalog::provenance_of(record);
  if (!std::exchange(provenance.was_made, false)) return;
  Record adopted = record;
  catalog::set_provenance(adopted, provenance, editor.arena());
  editor.save(adopted);
}

// Returns the objects that refer to something that has no entity yet.
std::vector<Oid> plan_descriptions(Editor& editor, std::span<const Description> descriptions) {
  Arena& arena = editor.arena();
  std::vector<catalog::Document> documents;
  for (const Description& each : descriptions) {
    documents.push_back(formats::read_document(json::parse(each.document, arena)));
  }
  meet_stored(editor, documents);
  std::vector<catalog::Request> requests;
  for (const catalog::Document& document : documents) {
    requests.push_back(catalog::make_request(document, editor.types(), false, arena));
  }
  catalog::Omissions omissions;
  const catalog::UpsertPlan plan = catalog::plan_upsert(
      editor, requests, {.when_missing = catalog::WhenMissing::Skip}, omissions);
  if (!plan.rejections.empty()) throw Error(plan.rejections.front().error);
  std::vector<Oid> lacking;
  for (std::size_t i = 0; i < descriptions.size(); ++i) {
    for (const catalog::Written& each : plan.written[i]) adopt(editor, *each.record);
    if (std::ranges::any_of(plan.written[i], &catalog::Written::lacks_references)) {
      lacking.push_back(descriptions[i].object);
    }
  }
  return lacking;
}

// Each plan describes anew, so that one that had to wait sees the DDL that it waited for.
std::set<Oid> write_relations(const Tracked& tracked, const std::set<Oid>& relations,
                              Refusals refusals) {
  const int most = refusals == Refusals::Throw ? kEntitiesPerPlan : 1;
  std::set<Oid> all_lacking;
  for (auto next = relations.begin(); next != relations.end();) {
    std::vector<Oid> batch;
    for (int size = 0; size < most && next != relations.end(); ++next) {
      size += 1 + count_columns(batch.emplace_back(*next));
    }
    take_part(tracked, refusals, [&] {
      std::vector<Oid> lacking;
      write(tracked, [&](Editor& editor) {
        lacking = plan_descriptions(editor, describe_relations(tracked, batch));
      });
      all_lacking.insert(lacking.begin(), lacking.end());
    });
  }
  return all_lacking;
}

void write_schemas(const Tracked& tracked, const std::set<std::string>& schemas) {
  if (schemas.empty()) return;
  write(tracked,
        [&](Editor& editor) { plan_descriptions(editor, describe_schemas(tracked, schemas)); });
}

void write_creation(const Tracked& tracked, const QueryLineage& lineage) {
  if (!tracked.name_of(DatabaseObject::relation(*lineage.outputs.begin()))) return;
  write(tracked, [&](Editor& editor) {
    const Description made{InvalidOid, describe_definition(tracked, lineage, "CREATE TABLE AS")};
    plan_descriptions(editor, {&made, 1});
  });
}

}  // namespace

void apply(const Tracked& tracked, const TrackedChange& change, Refusals refusals) {
  // A tenant that refuses everything may be mended, so that must still throw.
  if (refusals == Refusals::Skip) {
    write(tracked, [](Editor& editor) { editor.types().require("pg_table"); });
  }
  apply_fates(tracked, change.fates, refusals);
  take_part(tracked, refusals, [&] { write_schemas(tracked, change.schemas); });
  const std::set<Oid> lacking = write_relations(tracked, change.relations, refusals);
  if (!lacking.empty()) {
    // Someone may have deleted one.
    take_part(tracked, refusals, [&] { write_schemas(tracked, tracked.schemas); });
    write_relations(tracked, lacking, refusals);
  }
  for (const QueryLineage& lineage : change.creations) {
    take_part(tracked, refusals, [&] { write_creation(tracked, lineage); });
  }
}

void skipping_refusals(const std::function<void(Refusals)>& work) {
  try {
    return work(Refusals::Throw);
  } catch (const Error& error) {
    if (!is_refusal(error)) throw;
  }
  work(Refusals::Skip);
}

void warn_of_gap(const std::string& tenant, std::string_view gap, std::string_view reason,
                 std::string_view hint) {
  bool may_read = guarded(superuser);
  failure_of([&] { may_read = may_read || has_level(GetUserId(), tenant, Level::Read); });
  warn(
      may_read ? cat("tenant ", in_quotes(tenant), ' ', gap, ": ", reason) : cat("metagraph ", gap),
      hint);
}

std::vector<Fate> catalogued_relations(const Tracked& tracked, const std::string& schema) {
  const std::string name = ObjectName{.schema = schema}.qualified(tracked.database);
  std::vector<Fate> relations;
  write(tracked, [&](Editor& editor) {
    const Record* record = find(editor, "pg_schema", name);
    if (record == nullptr) return;
    std::vector<graph::VertexId> ids;
    for (const catalog::LinkedEdge& linked :
         editor.edges_of(*record, *editor.type_of(*record).attribute("relations"))) {
      ids.push_back(linked.far());
    }
    editor.graph().load_records(ids);
    for (const graph::VertexId& id : ids) {
      const Record& relation = editor.graph().record(id);
      if (relation.deleted || catalog::provenance_of(relation).was_made) continue;
      const types::Type& type = editor.type_of(relation);
      relations.push_back(
          {type.name(), {std::string(catalog::qualified_name(type, relation).value_or(""))}});
    }
  });
  return relations;
}

}  // namespace metagraph::pg
