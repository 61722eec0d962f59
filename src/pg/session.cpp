#include "metagraph/pg/session.h"

#include <list>
#include <utility>

#include "metagraph/base/text.h"
#include "metagraph/catalog/configuration.h"
#include "metagraph/catalog/type_store.h"
#include "metagraph/pg/datums.h"
#include "metagraph/pg/table_directory.h"
#include "metagraph/pg/table_store.h"

namespace metagraph::pg {
namespace {

constexpr std::size_t kMostCachedTenants = 32;

// What a connection keeps of a tenant between calls.
struct Cached {
  std::string tenant;
  Statements statements;
  std::string types_version;
  std::shared_ptr<const types::Registry> types;
};

// Sessions do not nest, so none is using the entry that this may evict.
Cached& cached(const std::string& tenant) {
  static auto* const recent = new std::list<Cached>;
  const auto found = std::ranges::find(*recent, tenant, &Cached::tenant);
  if (found != recent->end()) {
    recent->splice(recent->begin(), *recent, found);
    return recent->front();
  }
  if (recent->size() == kMostCachedTenants) {
    recent->back().statements.clear();
    recent->pop_back();
  }
  return recent->emplace_front(Cached{tenant});
}

bool transaction_has_written = false;

void on_transaction_event(XactEvent /*event*/, void* /*argument*/) {
  transaction_has_written = false;
}

bool same_commits(const SnapshotData& a, const SnapshotData& b) {
  return a.xmax == b.xmax && std::ranges::equal(std::span(a.xip, a.xcnt), std::span(b.xip, b.xcnt));
}

// Undoes `steps`, and releases their locks, unless they return true.
bool in_subtransaction(const std::function<bool()>& steps) {
  MemoryContext memory = CurrentMemoryContext;
  ResourceOwner owner = CurrentResourceOwner;
  const auto then = [&](void (*change)()) {
    guarded(change);
    MemoryContextSwitchTo(memory);
  };
  const auto end = [&](void (*change)()) {
    then(change);
    CurrentResourceOwner = owner;
  };
  then([] { BeginInternalSubTransaction(nullptr); });
  bool kept = false;
  try {
    kept = steps();
  } catch (...) {
    end(RollbackAndReleaseCurrentSubTransaction);
    throw;
  }
  end(kept ? ReleaseCurrentSubTransaction : RollbackAndReleaseCurrentSubTransaction);
  return kept;
}

[[noreturn]] void throw_conflict() {
  throw Error(Code::ConcurrentChange,
              "could not serialize access due to a concurrent change in the catalog",
              "The transaction might succeed if retried.");
}

class TenantSession final : public catalog::Session {
 public:
  TenantSession(const Tenant& tenant, Purpose purpose, std::string user)
      : tenant_(tenant),
        user_(std::move(user)),
        cached_(cached(tenant.names.tenant())),
        store_(tenant.names, cached_.statements, reading_),
        directory_(tenant.names, cached_.statements, reading_) {
    reading_.writable = purpose != Purpose::Read;
    take_snapshot(purpose == Purpose::Read ? GetActiveSnapshot : GetTransactionSnapshot);
    const std::optional<catalog::Configuration> configuration = catalog::read_configuration(store_);
    if (!configuration) throw_no_tenant(tenant.names.tenant());
    configuration_ = *configuration;
    store_.set_shard_count(configuration_.shards);
    if (purpose == Purpose::ChangeTypes && IsolationUsesXactSnapshot()) {
      take_snapshot(GetLatestSnapshot);
      if (catalog::read_configuration(store_) != configuration_) throw_conflict();
    }
  }

  void close() {
    guarded([&] { UnregisterSnapshot(reading_.snapshot); });
  }

  kcv::Store& store() override { return store_; }
  catalog::Directory& directory() override { return directory_; }

  const types::Registry& types() override {
    if (!cached_.types || cached_.types_version != configuration_.types_version) {
      cached_.types = nullptr;
      cached_.types_version = configuration_.types_version;
      cached_.types = catalog::read_types(store_);
    }
    return *cached_.types;
  }

  graph::Stamp stamp() override { return {started_ms_, user_}; }

  graph::GuidMaker guid_maker() override {
    return {started_ms_, pg_prng_uint64(&pg_global_prng_state)};
  }

  bool attempt(const std::function<bool()>& steps) override {
    // Only the first gets a subtransaction, since more than 64 slow every snapshot in the cluster.
    const bool can_let_go = !transaction_has_written && !IsolationUsesXactSnapshot();
    if (can_let_go ? in_subtransaction(steps) : steps()) {
      transaction_has_written = true;
      return true;
    }
    if (IsolationUsesXactSnapshot()) throw_conflict();
    take_snapshot(GetTransactionSnapshot);
    return false;
  }

  bool still_holds(const kcv::ReadSet& reads) override {
    Snapshot planned = reading_.snapshot;
    Snapshot latest = guarded([] { return RegisterSnapshot(GetLatestSnapshot()); });
    reading_.snapshot = latest;
    // The fence keeps the configuration as it is, but an older snapshot may predate the fence.
    const bool holds =
        same_commits(*planned, *latest) ||
        (reads.still_holds() &&
         (!IsolationUsesXactSnapshot() || catalog::read_configuration(store_) == configuration_));
    reading_.snapshot = planned;
    guarded([&] { UnregisterSnapshot(latest); });
    return holds;
  }

  kcv::ChangeId next_change() override {
    return guarded([&] { return nextval_internal(tenant_.changes, true); });
  }

 private:
  void take_snapshot(Snapshot (*get)()) {
    guarded([&] {
      UnregisterSnapshot(std::exchange(reading_.snapshot, InvalidSnapshot));
      reading_.snapshot = RegisterSnapshot(get());
    });
  }

  const Tenant& tenant_;
  std::string user_;
  std::int64_t started_ms_ = GetCurrentTimestamp() / 1000 + kServerEpochMs;
  Cached& cached_;
  Reading reading_;
  TableStore store_;
  TableDirectory directory_;
  catalog::Configuration configuration_;
};

}  // namespace

void with_session(const std::string& tenant, Purpose purpose, Level level,
                  const SessionWork& work) {
  const char* user = guarded([&] {
    if (purpose == Purpose::Read) return "";
    PreventCommandIfReadOnly("a change to the catalog");
    return static_cast<const char*>(GetUserNameFromId(GetUserId(), false));
  });
  const LOCKMODE fence = purpose == Purpose::Read    ? AccessShareLock
                         : purpose == Purpose::Write ? RowShareLock
                                                     : ExclusiveLock;
  const Tenant opened = open_tenant(tenant, level, fence);
  as_role(opened.owner, [&] {
    TenantSession session(opened, purpose, user);
    work(session);
    session.close();
  });
}

void configure_tenant(const TenantNames& names, int shards) {
  const Reading reading;
  TableStore store(names, cached(names.tenant()).statements, reading);
  catalog::write_configuration(store, shards);
}

int configured_shards(const TenantNames& names) {
  const Reading reading;
  TableStore store(names, cached(names.tenant()).statements, reading);
  const std::optional<catalog::Configuration> configuration = catalog::read_configuration(store);
  if (!configuration) throw_damaged("it has no configuration");
  return configuration->shards;
}

void warn_of(const catalog::Omissions& omissions) {
  for (const auto& [type, names] : omissions.attributes.by_type()) {
    std::string listed;
    for (const std::string& name : names.first)
      listed += cat(listed.empty() ? "" : ", ", '"', name, '"');
    warn(cat("ignored attributes that type ", in_quotes(type), " does not have: ", listed,
             names.has_more ? " and more" : ""));
  }
  if (omissions.classifications) warn("ignored classifications, which this release does not store");
}

void watch_transactions() { RegisterXactCallback(on_transaction_event, nullptr); }

}  // namespace metagraph::pg
