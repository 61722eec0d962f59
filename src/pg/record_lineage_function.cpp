// The SQL function that records what a statement would read and write.

#include "metagraph/base/hash.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/upsert.h"
#include "metagraph/formats/entity_input.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/descriptions.h"
#include "metagraph/pg/lists.h"
#include "metagraph/pg/named_entities.h"
#include "metagraph/pg/session.h"
#include "metagraph/pg/transaction.h"

namespace metagraph::pg {
namespace {

[[noreturn]] void throw_no_write(std::string_view statement) {
  throw Error(Code::InvalidParameters,
              cat(in_quotes(statement), " is not one INSERT, UPDATE or MERGE statement"),
              "Views and CREATE TABLE AS get their lineage when they are created.");
}

// With the caller's search path. Parameters get their types from where they stand.
Query* analyze(const std::string& statement) {
  try {
    const auto parsed = items<RawStmt>(guarded([&] { return pg_parse_query(statement.c_str()); }));
    const Node* raw = parsed.size() == 1 ? parsed.front()->stmt : nullptr;
    if (raw == nullptr || !(IsA(raw, InsertStmt) || IsA(raw, UpdateStmt) || IsA(raw, MergeStmt) ||
                            IsA(raw, SelectStmt) || IsA(raw, DeleteStmt))) {
      throw_no_write(statement);
    }
    return guarded([&] {
      Oid* types = nullptr;
      int count = 0;
      return parse_analyze_varparams(parsed.front(), statement.c_str(), &types, &count, nullptr);
    });
  } catch (const ServerError& error) {
    // Clients would look for the position in the statement that they sent.
    ErrorData& data = *error.data();
    if (data.cursorpos > 0) {
      data.internalpos = std::exchange(data.cursorpos, 0);
      data.internalquery =
          guarded([&] { return MemoryContextStrdup(TopTransactionContext, statement.c_str()); });
    }
    throw;
  }
}

// The guid tells the table from one that had its name before.
std::string default_name(const Tracked& tracked, Oid output, std::string_view statement) {
  const ObjectName name = require_tracked(tracked, DatabaseObject::relation(output));
  const std::string qualified = name.qualified(tracked.database);
  const Guid guid = guid_of(tracked.tenant, name.type_name, qualified).value_or(Guid());
  return cat(qualified, ':', stable_hash(cat(guid.to_string(), statement)).low % 1'000'000'000'000);
}

std::string checked_name(const std::string& tenant, std::string_view name) {
  if (!guid_of(tenant, "pg_definition", name)) return std::string(name);
  throw Error(Code::InvalidParameters,
              cat(in_quotes(name), " is the name of the query that defines a table or view"));
}

void warn_of_untracked(const Tracked& tracked, const std::set<Oid>& relations) {
  for (const Oid id : relations) {
    const std::optional<ObjectName> name = name_of(DatabaseObject::relation(id));
    if (!name || tracked.covers(*name)) continue;
    warn(cat("relation ", in_quotes(name->relation), " is left out, because schema ",
             in_quotes(name->schema), " is not tracked"));
  }
}

}  // namespace

METAGRAPH_FUNCTION(record_lineage) {
  const std::string tenant = call.tenant();
  with_session(tenant, Purpose::KeepBooks, catalog::kEditing, [](catalog::Session&) {});
  const std::string statement(call.bytes(0));
  const Tracked tracked = tracked_by(tenant);
  std::string document;
  // The rollback lets go of the locks that running the statement would have needed.
  in_subtransaction([&] {
    Query* query = analyze(statement);
    if (query->commandType == CMD_UTILITY) throw_no_write(statement);
    const QueryLineage lineage = trace_writes(*query);
    if (lineage.outputs.empty()) throw_no_write(statement);
    for (const Oid id : lineage.outputs) require_tracked(tracked, DatabaseObject::relation(id));
    warn_of_untracked(tracked, lineage.inputs);
    const char* command = guarded(
        [&] { return GetCommandTagName(CreateCommandTag(reinterpret_cast<Node*>(query))); });
    document =
        describe_query(tracked, lineage, command,
                       call.is_null(1) ? default_name(tracked, *lineage.outputs.begin(), statement)
                                       : checked_name(tenant, call.bytes(1)));
    return false;
  });
  const catalog::Document entities = formats::read_document(json::parse(document, call.arena()));
  writing(tenant, [&](catalog::Session& session) {
    call.set_result(catalog::write(session, call.arena(), [&](catalog::Editor& editor) {
      catalog::Omissions omissions;
      return catalog::plan_or_throw(editor, entities, {}, omissions).written[0][0].record->guid;
    }));
  });
}

}  // namespace metagraph::pg
