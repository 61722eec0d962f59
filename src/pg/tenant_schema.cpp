#include "metagraph/pg/tenant_schema.h"

#include <vector>

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"
#include "metagraph/kcv/shards.h"
#include "metagraph/pg/datums.h"
#include "metagraph/pg/statements.h"

namespace metagraph::pg {
namespace {

// The statements that undo what ALTER DEFAULT PRIVILEGES has granted in a new schema.
constexpr const char* kRevocations = R"sql(
  SELECT DISTINCT format('REVOKE ALL ON %s FROM %s', object,
                         CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
  FROM pg_namespace n,
       LATERAL (SELECT 'SCHEMA ' || quote_ident(nspname), nspacl
                UNION ALL
                SELECT oid::regclass::text, relacl FROM pg_class WHERE relnamespace = n.oid)
         AS objects (object, acl),
       aclexplode(acl)
  WHERE nspname = $1 AND grantee <> nspowner)sql";

// DROP SCHEMA ... CASCADE would also drop other people's views, and announce every table.
constexpr const char* kDrops = R"sql(
  SELECT format('DROP %s %s', CASE relkind WHEN 'r' THEN 'TABLE' ELSE 'SEQUENCE' END,
                string_agg(c.oid::regclass::text, ', ' ORDER BY relname))
  FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
  WHERE nspname = $1 AND relkind IN ('r', 'S')
  GROUP BY relkind)sql";

// Runs the statements that `query` returns for the tenant's schema.
void run_generated(const char* query, const TenantNames& names) {
  const std::string schema = names.schema();
  std::vector<std::string> statements;
  run_sql(query, {{TEXTOID, guarded([&] { return bytes_datum(schema); })}},
          [&](const Datum* values, const bool*) { statements.emplace_back(bytes_of(values[0])); });
  for (const std::string& statement : statements) run_sql(statement);
}

}  // namespace

void create_tenant_schema(const TenantNames& names, int shards) {
  run_sql(cat("CREATE SCHEMA ", identifier(names.schema())));
  for (const kcv::StoreId store : kcv::kAllStores) {
    for (int shard = 0; shard < (kcv::is_sharded(store) ? shards : 1); ++shard) {
      run_sql(cat("CREATE TABLE ", names.shard(store, shard), R"sql( (
                     id bigint NOT NULL,
                     g_key bytea,
                     g_column bytea,
                     g_value bytea NOT NULL,
                     PRIMARY KEY (g_key, g_column)))sql"));
    }
  }
  run_sql(cat("CREATE TABLE ", names.table("directory"), R"sql( (
                 type_id integer,
                 vertex uuid,
                 deleted boolean NOT NULL,
                 qualified_name text,
                 name text,
                 value_keys integer[] NOT NULL,
                 PRIMARY KEY (type_id, vertex)))sql"));
  // Every lookup reads the whole pending list, so it is kept short.
  run_sql(cat("CREATE INDEX ON ", names.table("directory"),
              " USING gin (value_keys) WITH (gin_pending_list_limit = 256)"));
  run_sql(cat("CREATE SEQUENCE ", names.table("changes")));
  run_sql(cat("CREATE TABLE ", names.table("fence"), " ()"));
  run_sql(cat("CREATE TABLE ", names.table("access"), " ()"));
  run_generated(kRevocations, names);
}

void require_tenant_schema(const TenantNames& names) {
  const std::string schema = names.schema();
  for (const char* table : {"system_properties", "directory", "changes", "fence", "access"}) {
    if (guarded([&] {
          return get_relname_relid(table, get_namespace_oid(schema.c_str(), true));
        }) == InvalidOid) {
      throw Error(Code::TenantNotFound, cat("schema ", in_quotes(schema),
                                            " holds no tenant: it lacks ", in_quotes(table)));
    }
  }
}

void drop_tenant_schema(const TenantNames& names) {
  run_generated(kDrops, names);
  run_sql(cat("DROP SCHEMA ", identifier(names.schema())));
}

}  // namespace metagraph::pg
