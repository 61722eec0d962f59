// The event triggers, which turn the notes of a DDL command into a change for each tenant.

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/pg/citus_alter_table.h"
#include "metagraph/pg/ddl_notes.h"
#include "metagraph/pg/tracking_backlog.h"
#include "metagraph/pg/transaction.h"

namespace metagraph::pg {
namespace {

struct Move {
  ObjectName from;
  std::optional<ObjectName> to;  // None if it was dropped.
};

// What a command did, whoever tracks it.
struct Effects {
  std::vector<Move> moves;
  std::set<std::string> schemas;
  std::map<Oid, ObjectName> relations;

  void add_relation(Oid id) {
    checkpoint();
    if (id == InvalidOid || relations.contains(id)) return;
    if (auto name = name_of(DatabaseObject::relation(id))) relations.emplace(id, std::move(*name));
  }

  std::set<std::string> all_schemas() const {
    std::set<std::string> all = schemas;
    for (const Move& move : moves) all.insert(move.from.schema);
    for (const auto& [id, name] : relations) all.insert(name.schema);
    return all;
  }
};

// The server reports no access for a comment. The command has looked up and locked its object.
void note_comment(const CommentStmt& comment, DdlNotes& notes) {
  const ObjectAddress address = guarded([&] {
    Relation relation = nullptr;
    const ObjectAddress found =
        get_object_address(comment.objtype, comment.object, &relation, AccessShareLock, true);
    if (relation != nullptr) relation_close(relation, NoLock);
    return found;
  });
  notes.objects.try_emplace({address.classId, address.objectId});
}

// A part moves with its relation, and so counts only if its own name changes.
bool has_moved(const ObjectName& from, const ObjectName& to) {
  if (!from.part.empty()) return from.part != to.part;
  return from.schema != to.schema || from.relation != to.relation;
}

Effects effects_of(const Node* command, const DdlNotes& notes) {
  const bool changes_names = IsA(command, RenameStmt) || IsA(command, AlterObjectSchemaStmt) ||
                             IsA(command, AlterEnumStmt);
  Effects effects;
  for (const auto& [object, note] : notes.objects) {
    if (note.is_dropped) {
      // Indexes and keys go when their table is described, unless the command has made them anew.
      if (note.name && (note.name->part.empty() || object.column != 0)) {
        effects.moves.push_back({*note.name});
      }
      effects.add_relation(note.relation);
      continue;
    }
    effects.add_relation(relation_of(object));
    const std::optional<ObjectName> name = name_of(object);
    if (name && name->relation.empty()) effects.schemas.insert(name->schema);
    if (name && note.name && has_moved(*note.name, *name))
      effects.moves.push_back({*note.name, name});
    // A new column is part of each use of the whole row.
    if (changes_names || (note.is_new && object.column != 0)) {
      for (const Oid user : relations_using(object)) effects.add_relation(user);
    }
  }
  return effects;
}

// The server keeps a prepared statement only as text and after rewriting.
const Query& select_behind(const Query& query) {
  if (query.commandType != CMD_UTILITY) return query;
  return *guarded([&] {
    const char* name = castNode(ExecuteStmt, query.utilityStmt)->name;
    const CachedPlanSource& prepared = *FetchPreparedStatement(name, true)->plansource;
    return parse_analyze_fixedparams(static_cast<RawStmt*>(copyObjectImpl(prepared.raw_parse_tree)),
                                     prepared.query_string, prepared.param_types,
                                     prepared.num_params, nullptr);
  });
}

void add_created_from(const Query& query, const DdlNotes& notes, TrackedChange& change) {
  for (const auto& [object, note] : notes.objects) {
    if (object.catalog != RelationRelationId || !note.is_new) continue;
    if (!change.relations.contains(object.id)) continue;
    const auto failure = failure_of(
        [&] { change.creations.push_back(trace_select(select_behind(query), object.id)); });
    if (failure) warn(cat("the lineage of the new table is not catalogued: ", *failure));
  }
}

// `tracked` is as it was before the command, and becomes what it is after.
TrackedChange change_for(Tracked& tracked, const Effects& effects) {
  TrackedChange change;
  for (const auto& [from, to] : effects.moves) {
    if (!tracked.covers(from)) continue;
    if (to && to->relation.empty()) {
      follow_renamed_schema(from.schema, to->schema);
      tracked.schemas.erase(from.schema);
      tracked.schemas.insert(to->schema);
    }
    change.fates.push_back(
        {std::string(from.type_name), Place::of(from, tracked.database),
         to && tracked.covers(*to) ? Place::of(*to, tracked.database) : Place()});
  }
  std::ranges::set_intersection(effects.schemas, tracked.schemas,
                                std::inserter(change.schemas, change.schemas.end()));
  for (const auto& [id, name] : effects.relations) {
    if (tracked.covers(name)) change.relations.insert(id);
  }
  return change;
}

void catalog_command(const Node* command, DdlNotes& notes) {
  if (IsA(command, CommentStmt))
    note_comment(*reinterpret_cast<const CommentStmt*>(command), notes);
  const Effects effects = effects_of(command, notes);
  const std::set<std::string> schemas = effects.all_schemas();
  if (schemas.empty()) return;
  const bool is_still = keep_tracking_still(schemas);
  for (Tracked& tracked : is_still ? all_tracked() : all_tracked_soon()) {
    TrackedChange change = change_for(tracked, effects);
    if (change.empty()) continue;
    // A command that ran CONCURRENTLY ends without one.
    guarded([] { PushActiveSnapshot(GetTransactionSnapshot()); });
    if (notes.query != nullptr) add_created_from(*notes.query, notes, change);
    if (!is_still) {
      keep(tracked.tenant, change, "track_schema() is at work on the schema");
    } else if (!put_off_for_citus(command, tracked.tenant, change)) {
      apply_or_keep(tracked.tenant, change);
    }
    guarded(PopActiveSnapshot);
  }
}

void on_event(const EventTriggerData& event) {
  if (std::string_view(event.event) == "ddl_command_start") return begin_notes(event.parsetree);
  if (auto notes = end_notes(event.parsetree)) catalog_command(event.parsetree, *notes);
}

}  // namespace
}  // namespace metagraph::pg

#pragma GCC visibility push(default)
extern "C" {

PG_FUNCTION_INFO_V1(metagraph_track_ddl);
Datum metagraph_track_ddl(PG_FUNCTION_ARGS) {
  if (!CALLED_AS_EVENT_TRIGGER(fcinfo)) {
    ereport(ERROR, errcode(ERRCODE_E_R_I_E_EVENT_TRIGGER_PROTOCOL_VIOLATED),
            errmsg("track_ddl() can only be called as an event trigger"));
  }
  metagraph::pg::at_border(
      [&] { metagraph::pg::on_event(*reinterpret_cast<EventTriggerData*>(fcinfo->context)); });
  PG_RETURN_VOID();
}
}
#pragma GCC visibility pop
