// What the system catalogs of Citus say. Without Citus, nothing is distributed.
#pragma once

#include <optional>
#include <string>

#include "metagraph/pg/guard.h"

namespace metagraph::pg::citus {

/// Whether the database has it, in a version that can distribute a schema. This and the next must
/// run inside guarded().
bool is_installed();

/// Whether the table is an empty shell, whose rows only a statement can reach.
bool is_distributed(Oid table);

bool is_worker();

/// The name of the table that has a shell's rows, in the same schema on the node that holds them.
std::optional<std::string> shard_of(const std::string& schema, const std::string& table);

bool is_moving(Oid schema);
/// Makes a move that would begin fail, until the transaction ends. If one is under way, it waits
/// for that or else returns false.
bool hold_off_moves(Oid schema, bool waits);

/// Makes the schema, as a distributed one if this is a coordinator with workers. It must run inside
/// as_role(), which ends the setting that it makes.
void create_schema(const std::string& quoted_name);

/// Runs a CREATE TABLE so that, in a distributed schema, the table is distributed too.
void create_table(const std::string& sql);

}  // namespace metagraph::pg::citus
