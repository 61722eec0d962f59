#include "metagraph/pg/citus_alter_table.h"

#include "metagraph/pg/citus.h"
#include "metagraph/pg/tenant.h"
#include "metagraph/pg/tracking_backlog.h"
#include "metagraph/pg/transaction.h"

namespace metagraph::pg {
namespace {

ProcessUtility_hook_type next_hook = nullptr;

void catalog_what_was_put_off() {
  for (const std::string& tenant : std::exchange(this_transaction().put_off_for_citus, {})) {
    guarded([] { PushActiveSnapshot(GetTransactionSnapshot()); });
    if (has_backlog(tenant)) apply_or_keep(tenant, {});
    guarded(PopActiveSnapshot);
  }
}

// A command that itself makes the server load this library misses it, and is left to the worker.
void around_utility(PlannedStmt* statement, const char* text, bool is_read_only,
                    ProcessUtilityContext context, ParamListInfo parameters,
                    QueryEnvironment* environment, DestReceiver* receiver, QueryCompletion* done) {
  const bool alters_table =
      IsA(statement->utilityStmt, AlterTableStmt) && context != PROCESS_UTILITY_SUBCOMMAND;
  next_hook(statement, text, is_read_only, context, parameters, environment, receiver, done);
  if (alters_table) at_border(catalog_what_was_put_off);
}

}  // namespace

bool put_off_for_citus(const Node* command, const std::string& tenant,
                       const TrackedChange& change) {
  if (!IsA(command, AlterTableStmt) || !citus::shard_of(TenantNames(tenant).schema(), "fence") ||
      failure_of([&] { add_to_backlog(tenant, change, "Citus was altering a table"); })) {
    return false;
  }
  this_transaction().put_off_for_citus.insert(tenant);
  return true;
}

void follow_citus() {
  if (GetConfigOption("citus.version", true, false) == nullptr || ProcessUtility_hook == nullptr)
    return;
  next_hook = std::exchange(ProcessUtility_hook, around_utility);
}

}  // namespace metagraph::pg
