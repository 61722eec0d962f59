#include "metagraph/pg/table_size.h"

#include "metagraph/base/text.h"
#include "metagraph/pg/citus.h"
#include "metagraph/pg/statements.h"
#include "metagraph/pg/tenant.h"

namespace metagraph::pg {
namespace {

TableSize local_size(Oid id) {
  return guarded([&] {
    TableSize size;
    Relation table = try_relation_open(id, AccessShareLock);
    if (table == nullptr) return size;
    if (table->rd_rel->relkind == RELKIND_RELATION) {
      BlockNumber pages = 0;
      double rows = 0;
      double visible = 0;
      estimate_rel_size(table, nullptr, &pages, &rows, &visible);
      size = {DatumGetInt64(DirectFunctionCall1(pg_total_relation_size, ObjectIdGetDatum(id))),
              static_cast<std::int64_t>(rows)};
    }
    relation_close(table, AccessShareLock);
    return size;
  });
}

}  // namespace

TableSize size_of(Oid table) {
  if (!guarded([&] { return citus::is_distributed(table); })) return local_size(table);
  const std::string schema = guarded([&] { return get_namespace_name(get_rel_namespace(table)); });
  const std::string name = guarded([&] { return get_rel_name(table); });
  const std::string shard =
      cat(identifier(schema), '.', identifier(citus::shard_of(schema, name).value()));
  TableSize size;
  const Oid owner = guarded([&] {
    Relation shell = relation_open(table, AccessShareLock);
    const Oid found = shell->rd_rel->relowner;
    relation_close(shell, AccessShareLock);
    return found;
  });
  // The shell leads Citus to the node. None of its rows is read, but planning may run its owner's
  // code.
  as_role(owner, [&] {
    run_sql(cat("SELECT size.* FROM (SELECT count(*) FROM (SELECT FROM ", identifier(schema), '.',
                identifier(name),
                " LIMIT 0) AS none) AS one, metagraph.table_size(to_regclass($1)) AS size"),
            {text_argument(shard)}, [&](const Datum* values, const bool*) {
              size = {DatumGetInt64(values[0]), DatumGetInt64(values[1])};
            });
  });
  return size;
}

}  // namespace metagraph::pg
