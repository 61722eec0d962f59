#include "metagraph/pg/remote_store.h"

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"
#include "metagraph/pg/commit_gate.h"
#include "metagraph/pg/datums.h"

namespace metagraph::pg {
namespace {

using Kind = StoreRequest::Kind;

// The empty table leads Citus to the node, and to the connection that the transaction uses there.
constexpr const char* kServe = "SELECT metagraph.serve_store($1, $2), count(*) FROM {}";

// Only in a transaction block does Citus keep a transaction open for one that just reads.
bool has_one_snapshot() { return IsolationUsesXactSnapshot() && IsTransactionBlock(); }

}  // namespace

RemoteStore::RemoteStore(const Tenant& tenant, Statements& statements, const Reading& reading)
    : TableStore(tenant.names, statements, reading), tenant_(tenant) {}

RemoteStore::~RemoteStore() { commit_gate::open(); }

Bytes RemoteStore::send(const StoreRequest& request, Arena& arena) {
  Bytes answer;
  const Argument packed = bytea_argument(request.packed());
  const std::uint64_t rows = statements_.run(
      kServe, names_.table("access"), reading_, {text_argument(names_.tenant()), packed},
      [&](const Datum* values, const bool*) { answer = arena.copy(bytes_of(values[0])); });
  guarded([&] { pfree(DatumGetPointer(packed.value)); });
  if (rows > 0) return answer;
  throw Error(Code::TenantElsewhere, "Citus does not let ALTER TABLE use a distributed tenant",
              "Call the function in a statement of its own.");
}

bool RemoteStore::send_write(StoreRequest request) {
  commit_gate::open();
  request.map = map_;
  request.lock_timeout = LockTimeout;
  Arena arena;
  return send(request, arena).empty();
}

std::vector<kcv::Slice> RemoteStore::read(kcv::StoreId store,
                                          std::span<const kcv::SliceQuery> queries, Arena& arena) {
  if (queries.empty()) return {};
  if (reading_.is_latest || !has_one_snapshot()) commit_gate::close(tenant_.fence);
  const StoreRequest request{.kind = reading_.is_latest ? Kind::ReadLatest : Kind::Read,
                             .store = store,
                             .map = map_,
                             .queries = queries};
  const Bytes answer = send(request, arena);
  if (!reading_.writable) commit_gate::require_held();  // A writer checks its plan anyway.
  return unpack_slices(answer, arena);
}

void RemoteStore::mutate(kcv::StoreId store, const kcv::Mutation& mutation, kcv::ChangeId change) {
  if (mutation.erased.empty() && mutation.put.empty() && mutation.added.empty()) return;
  kcv::check_name_sizes(mutation.put);
  kcv::check_name_sizes(mutation.added);
  send_write({.kind = Kind::Mutate,
              .store = store,
              .change = change,
              .erased = mutation.erased,
              .put = mutation.put,
              .added = mutation.added});
}

bool RemoteStore::claim(kcv::StoreId store, std::span<const kcv::Entry> entries,
                        kcv::ChangeId change) {
  if (entries.empty()) return true;
  kcv::check_name_sizes(entries);
  return send_write({.kind = Kind::Claim, .store = store, .change = change, .added = entries});
}

void RemoteStore::lock(kcv::StoreId store, std::span<const kcv::Lock> locks) {
  if (locks.empty()) return;
  const auto patience = static_cast<int>(patience_.value_or(Milliseconds()).count());
  send_write({.kind = Kind::Lock, .store = store, .patience = patience, .locks = locks});
}

std::unique_ptr<TableStore> open_store(const Tenant& tenant, Statements& statements,
                                       const Reading& reading) {
  if (tenant.is_distributed) return std::make_unique<RemoteStore>(tenant, statements, reading);
  return std::make_unique<TableStore>(tenant.names, statements, reading);
}

// A move takes the tables in the order in which they were distributed, which begins with this one.
// So it waits for a writer before it holds anything that the writer needs. The block has Citus
// open a transaction on the node even for the background worker, which runs inside no statement.
void begin_remote_write(const Tenant& tenant) {
  const std::string block = cat("BEGIN DELETE FROM ", tenant.names.table("access"), "; END");
  run_sql(cat("DO ", guarded([&] { return quote_literal_cstr(block.c_str()); })));
  this_transaction().distributed_tenants.insert(tenant.fence);
}

void make_durable(Oid sequence) {
  guarded([&] {
    Relation relation = relation_open(sequence, AccessShareLock);
    const Buffer page = ReadBuffer(relation, 0);
    LockBuffer(page, BUFFER_LOCK_SHARE);
    const XLogRecPtr logged = BufferGetLSNAtomic(page);
    UnlockReleaseBuffer(page);
    relation_close(relation, AccessShareLock);
    XLogFlush(logged);
  });
}

}  // namespace metagraph::pg
