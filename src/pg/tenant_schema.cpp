#include "metagraph/pg/tenant_schema.h"

#include <vector>

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"
#include "metagraph/kcv/shards.h"
#include "metagraph/pg/citus.h"
#include "metagraph/pg/datums.h"
#include "metagraph/pg/statements.h"
#include "metagraph/pg/system_catalogs.h"
#include "metagraph/pg/table_scan.h"
#include "metagraph/pg/table_store.h"
#include "metagraph/pg/tenant_cache.h"
#include "metagraph/pg/transaction.h"

namespace metagraph::pg {
namespace {

// The statements that undo every grant on the schema and its tables. Those on "access" are the
// levels, and stay unless $2 is set.
constexpr const char* kRevocations = R"sql(
  SELECT DISTINCT format('REVOKE ALL ON %s FROM %s', object,
                         CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
  FROM pg_namespace n,
       LATERAL (SELECT 'SCHEMA ' || quote_ident(nspname), nspacl
                UNION ALL
                SELECT oid::regclass::text, relacl FROM pg_class
                WHERE relnamespace = n.oid AND (relname <> 'access' OR $2)
                UNION ALL
                SELECT c.oid::regclass::text, attacl
                FROM pg_class c JOIN pg_attribute ON attrelid = c.oid WHERE relnamespace = n.oid)
         AS objects (object, acl),
       aclexplode(acl)
  WHERE nspname = $1 AND grantee <> nspowner
  ORDER BY 1)sql";

constexpr const char* kHasIndexes = R"sql(
  SELECT 1 FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
  WHERE nspname = $1 AND relkind = 'r'
    AND relname ~ '^(edgestore_|graphindex_|named_stores_|system_p|tx_log|dir)'
  HAVING bool_and(EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary)))sql";

// DROP SCHEMA ... CASCADE would also drop other people's views, and announce every table.
constexpr const char* kDrops = R"sql(
  SELECT format('DROP %s %s', CASE relkind WHEN 'r' THEN 'TABLE' ELSE 'SEQUENCE' END,
                string_agg(c.oid::regclass::text, ', ' ORDER BY relname))
  FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
  WHERE nspname = $1 AND relkind IN ('r', 'S')
  GROUP BY relkind)sql";

constexpr const char* kDependents = R"sql(
  SELECT FROM pg_depend JOIN pg_namespace n ON n.oid = refobjid
  WHERE refclassid = 'pg_namespace'::regclass AND deptype = 'n' AND nspname = $1)sql";

// The statements that `query` returns for the tenant's schema.
std::vector<std::string> generate(const char* query, const TenantNames& names,
                                  bool option = false) {
  std::vector<std::string> statements;
  run_sql(query, {text_argument(names.schema()), {BOOLOID, BoolGetDatum(option)}},
          [&](const Datum* values, const bool*) { statements.emplace_back(bytes_of(values[0])); });
  return statements;
}

void run_all(const std::vector<std::string>& statements) {
  for (const std::string& statement : statements) run_sql(statement);
}

bool has_table(const TenantNames& names, const std::string& table) {
  const std::string schema = names.schema();
  return guarded([&] { return find_relation(schema.c_str(), table.c_str()); }) != InvalidOid;
}

// Citus moves a tenant online only if each of its tables has a key or a replica identity.
void create_empty_table(const TenantNames& names, const char* name) {
  citus::create_table(cat("CREATE TABLE ", names.table(name), " ()"));
  run_sql(cat("ALTER TABLE ", names.table(name), " REPLICA IDENTITY FULL"));
}

void create_store_table(const TenantNames& names, kcv::StoreId store, int shard) {
  citus::create_table(cat("CREATE TABLE ", names.shard(store, shard), R"sql( (
                 id bigint NOT NULL,
                 g_key bytea NOT NULL,
                 g_column bytea NOT NULL,
                 g_value bytea NOT NULL))sql"));
}

void index_store_table(const TenantNames& names, kcv::StoreId store, int shard) {
  run_sql(cat("ALTER TABLE ", names.shard(store, shard), " ADD PRIMARY KEY (g_key, g_column)"));
}

void for_each_shard(const Layout& layout, const std::function<void(kcv::StoreId, int)>& visit) {
  for (const kcv::StoreId store : layout.sharded_stores()) {
    for (int shard = 0; shard < layout.shards; ++shard) visit(store, shard);
  }
}

void for_each_store_table(const Layout& layout,
                          const std::function<void(kcv::StoreId, int)>& visit) {
  for_each_shard(layout, visit);
  visit(kcv::StoreId::System, 0);
  visit(kcv::StoreId::Log, 0);
}

void create_hook_tables(const TenantNames& names) {
  citus::create_table(cat("CREATE TABLE ", names.table("hook_offsets"), R"sql( (
                 topic text COLLATE "C",
                 partition integer,
                 last_offset bigint NOT NULL,
                 record_time bigint NOT NULL,
                 checksum bigint NOT NULL,
                 updated_at timestamptz NOT NULL,
                 PRIMARY KEY (topic, partition)))sql"));
  citus::create_table(cat("CREATE TABLE ", names.table("hook_pieces"), R"sql( (
                 topic text COLLATE "C",
                 message_id text COLLATE "C",
                 piece integer,
                 partition integer,
                 record_offset bigint,
                 received_at timestamptz NOT NULL,
                 record text NOT NULL,
                 PRIMARY KEY (topic, message_id, piece)))sql"));
  citus::create_table(cat("CREATE TABLE ", names.table("dead_letters"), R"sql( (
                 id bigint PRIMARY KEY,
                 failed_at timestamptz NOT NULL,
                 topic text NOT NULL,
                 partition integer,
                 record_offset bigint,
                 error_code text NOT NULL,
                 reason text NOT NULL,
                 message jsonb,
                 record bytea))sql"));
  run_sql(cat("CREATE SEQUENCE ", names.table("dead_letter_ids")));
}

}  // namespace

bool has_shard(const TenantNames& names, kcv::StoreId store, int shard) {
  return has_table(names, shard_name(store, shard));
}

std::vector<std::string> revocations_of_strays(const TenantNames& names) {
  return generate(kRevocations, names);
}

bool has_data_guard(const TenantNames& names) { return has_table(names, "data_guard"); }

void set_data_guard(const TenantNames& names, bool is_guarded) {
  if (is_guarded == has_data_guard(names)) return;
  require_no_move(names);
  if (is_guarded) {
    create_empty_table(names, "data_guard");
  } else {
    run_sql(cat("DROP TABLE ", names.table("data_guard")));
  }
  run_all(revocations_of_strays(names));
}

std::vector<kcv::StoreId> Layout::sharded_stores() const {
  std::vector stores{kcv::StoreId::Edges, kcv::StoreId::Index};
  if (has_named_stores) stores.push_back(kcv::StoreId::Named);
  return stores;
}

Layout layout_of(const TenantNames& names) {
  Layout layout{0, has_shard(names, kcv::StoreId::Named, 0)};
  while (has_shard(names, kcv::StoreId::Edges, layout.shards)) ++layout.shards;
  return layout;
}

bool await_move(const std::string& tenant, std::optional<Level> level) {
  if (!guarded(citus::is_installed)) return true;
  const bool has_written = !this_transaction().distributed_tenants.empty() ||
                           GetTopTransactionIdIfAny() != InvalidTransactionId;
  return citus::hold_off_moves(open_tenant(tenant, level, AccessShareLock).schema, !has_written);
}

void require_no_move(const TenantNames& names) {
  if (citus::hold_off_moves(find_schema(names.schema()), false)) return;
  throw Error(Code::TenantFrozen, cat("Citus is moving tenant ", in_quotes(names.tenant())),
              "Try again later, or as the first write of a transaction.");
}

Layout lock_layout(const Tenant& tenant) {
  require_no_move(tenant.names);
  lock_table(tenant.relation("access"), ShareUpdateExclusiveLock);
  return layout_of(tenant.names);
}

void create_missing_shards(const TenantNames& names, const Layout& layout) {
  for_each_shard(layout, [&](kcv::StoreId store, int shard) {
    if (has_shard(names, store, shard)) return;
    create_store_table(names, store, shard);
    index_store_table(names, store, shard);
  });
  run_all(revocations_of_strays(names));
}

void index_tenant(const TenantNames& names) {
  for_each_store_table(layout_of(names), std::bind_front(index_store_table, std::cref(names)));
  const std::string directory = names.table("directory");
  run_sql(cat("ALTER TABLE ", directory, " ADD PRIMARY KEY (type_id, vertex) INCLUDE (deleted)"));
  // Every lookup reads the whole pending list, so it is kept short.
  run_sql(
      cat("CREATE INDEX ON ", directory, " USING gin (words) WITH (gin_pending_list_limit = 256)"));
}

void create_tenant_schema(const TenantNames& names, const Layout& layout) {
  citus::create_schema(identifier(names.schema()));
  // The order matters to begin_remote_write().
  for (const char* empty : {"access", "fence", "sequencer"}) create_empty_table(names, empty);
  for_each_store_table(layout, std::bind_front(create_store_table, std::cref(names)));
  citus::create_table(cat("CREATE TABLE ", names.table("directory"), R"sql( (
                 type_id integer NOT NULL,
                 vertex uuid NOT NULL,
                 deleted boolean NOT NULL,
                 qualified_name text,
                 name text,
                 owner text,
                 words tsvector NOT NULL))sql"));
  run_sql(cat("CREATE SEQUENCE ", names.table("changes")));
  create_hook_tables(names);
  run_all(generate(kRevocations, names, true));
}

void configure_tenant(const TenantNames& names, int shards) {
  const Reading reading;
  TableStore store(names, TenantCache::of(names.tenant()).statements(), reading);
  catalog::write_configuration(store, shards);
}

int configured_shards(const TenantNames& names) {
  const Reading reading;
  TableStore store(names, TenantCache::of(names.tenant()).statements(), reading);
  const std::optional<catalog::Configuration> configuration = catalog::read_configuration(store);
  if (!configuration) throw_damaged("it has no configuration");
  return configuration->shards.count;
}

void require_tenant_schema(const TenantNames& names) {
  for (const char* table :
       {"system_properties", "directory", "changes", "fence", "sequencer", "access"}) {
    if (has_table(names, table)) continue;
    throw Error(Code::TenantNotFound, cat("schema ", in_quotes(names.schema()),
                                          " holds no tenant: it lacks ", in_quotes(table)));
  }
}

bool has_all_indexes(const TenantNames& names) {
  bool has_all = false;
  as_role(extension_owner(),
          [&] { has_all = run_sql(kHasIndexes, {text_argument(names.schema())}) > 0; });
  return has_all;
}

TableSize measure_shards(const Tenant& tenant, kcv::StoreId store, int end, int first) {
  TableSize sum;
  for (int shard = first; shard < end; ++shard) {
    const TableSize size = size_of(tenant.relation(shard_name(store, shard)));
    sum = {sum.bytes + size.bytes, sum.rows + size.rows};
  }
  return sum;
}

void drop_tenant_schema(const TenantNames& names) {
  run_all(generate(kDrops, names));
  // Only CASCADE takes the tables that a move by Citus has left on another node.
  const bool is_empty = run_sql(kDependents, {text_argument(names.schema())}) == 0;
  set_for_now("client_min_messages", "warning");
  run_sql(cat("DROP SCHEMA ", identifier(names.schema()), is_empty ? " CASCADE" : ""));
}

}  // namespace metagraph::pg
