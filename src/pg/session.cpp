#include "metagraph/pg/session.h"

#include <utility>

#include "metagraph/base/on_exit.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/screen.h"
#include "metagraph/catalog/screened_session.h"
#include "metagraph/catalog/upkeep.h"
#include "metagraph/graph/numbering.h"
#include "metagraph/pg/commit_gate.h"
#include "metagraph/pg/datums.h"
#include "metagraph/pg/fence.h"
#include "metagraph/pg/foreign_scan.h"
#include "metagraph/pg/remote_store.h"
#include "metagraph/pg/settings.h"
#include "metagraph/pg/table_directory.h"
#include "metagraph/pg/tenant_cache.h"
#include "metagraph/pg/tenant_schema.h"
#include "metagraph/pg/text_rules.h"
#include "metagraph/pg/tracking_map.h"
#include "metagraph/pg/worker_board.h"

namespace metagraph::pg {
namespace {

constexpr int kMostSpoiltPlans = 8;

bool same_commits(const SnapshotData& a, const SnapshotData& b) {
  return a.xmax == b.xmax && std::ranges::equal(std::span(a.xip, a.xcnt), std::span(b.xip, b.xcnt));
}

[[noreturn]] void throw_conflict() {
  throw Error(Code::ConcurrentChange,
              "could not serialize access due to a concurrent change in the catalog",
              "The transaction might succeed if retried.");
}

// The last position, and the number of pending changes. Each commit of a change alters it.
using EndOfLog = std::pair<graph::Position, std::int64_t>;

EndOfLog end_of_log(kcv::Store& store) {
  std::int64_t pending = 0;
  graph::scan_pending(store, [&](const graph::Summary&) { return ++pending > 0; });
  return {graph::read_bounds(store).last.position, pending};
}

// Ends the session of a writer that is getting nowhere, and has written nothing.
struct Starving : std::exception {};

class TenantSession final : public TableSession {
 public:
  // Only Purpose::Write has a `fence`.
  TenantSession(const Tenant& tenant, Purpose purpose, std::string user, const WritersFence* fence)
      : tenant_(tenant),
        user_(std::move(user)),
        fence_(fence),
        cache_(TenantCache::of(tenant.names.tenant())),
        owned_store_(open_store(tenant, cache_.statements(), reading_)),
        directory_(tenant.names, cache_.statements(), reading_,
                   [this] { return cache_.grades(configuration_, store_); }) {
    reading_.writable = purpose != Purpose::Read;
    take_snapshot(purpose == Purpose::Read ? GetActiveSnapshot : GetTransactionSnapshot);
    configure();
    // Without preloading, nothing else would take up a move after a restart.
    if (configuration_.shards.is_moving() || finds_move_ordered()) call_worker(tenant);
    if (purpose == Purpose::ChangeTypes && IsolationUsesXactSnapshot()) catch_up();
  }

  void close() {
    if (!reading_.writable) commit_gate::require_held();
    guarded([&] { UnregisterSnapshot(reading_.snapshot); });
  }

  const Tenant& tenant() const override { return tenant_; }
  const kcv::ShardMap& shard_map() const override { return configuration_.shards; }
  std::string_view types_version() const override { return configuration_.types_version; }

  void refresh() override {
    take_snapshot(GetTransactionSnapshot);
    configure();
    if (screen_) screen_->forget();
  }

  void act_for(std::string_view user) override {
    acting_for_ = user;
    if (label_.empty()) label_ = user;
  }

  TableStore& tables() override { return store_; }
  kcv::Store& store() override { return shown_ ? shown_->store() : store_; }
  catalog::Directory& directory() override { return shown_ ? shown_->directory() : directory_; }
  catalog::Screen* screen() override { return screen_ ? &*screen_ : nullptr; }
  Session& unscreened() override { return shown_ ? static_cast<Session&>(whole_) : *this; }

  Policies policies() override { return cache_.policies(configuration_, store_); }

  void apply_policies(Oid role, Purpose purpose) {
    if (configuration_.policies_version.empty()) return;
    const Level level = level_of(role, tenant_.names.tenant()).value_or(Level::Read);
    if (level == Level::Admin) return;
    applied_ = policies();
    std::vector<const catalog::Policy*> own = on_metadata_for(applied_, role);
    if (own.empty()) return;
    screen_.emplace(whole_, role_name(role),
                    catalog::Rules(level, std::move(own), matches_cached_pattern),
                    configuration_.policies_version);
    if (purpose == Purpose::Read || purpose == Purpose::KeepBooks)
      shown_.emplace(whole_, &*screen_);
  }

  const types::Registry& types() override { return cache_.types(configuration_, store_); }

  graph::Byline byline() override { return {started_, user_, label_}; }
  graph::Stamp stamp() override { return {started_ / 1000, acting_for_}; }

  graph::GuidMaker guid_maker() override {
    return {started_ / 1000, pg_prng_uint64(&pg_global_prng_state)};
  }

  bool knows_time_zone(std::string_view name) override { return pg::knows_time_zone(name); }

  bool matches_pattern(std::string_view pattern, std::string_view text) override {
    return pg::matches_pattern(pattern, text);
  }

  bool attempt(catalog::Contention contention, const std::function<bool()>& steps) override {
    // Only the first gets a subtransaction, since more than 64 slow every snapshot in the cluster.
    const bool can_let_go = !this_transaction().has_written && !IsolationUsesXactSnapshot();
    const std::optional<Milliseconds> patience =
        can_let_go && fence_ != nullptr ? fence_->patience() : std::nullopt;
    const bool may_give_up = patience && contention == catalog::Contention::MayStarve;
    store_.set_patience(may_give_up ? patience : std::nullopt);
    const std::optional<bool> wrote = may_give_up  ? within_lock_timeout(*patience, steps)
                                      : can_let_go ? in_subtransaction(steps)
                                                   : steps();
    if (wrote == true) {
      this_transaction().has_written = true;
      return true;
    }
    if (IsolationUsesXactSnapshot()) throw_conflict();
    if (!wrote || (patience && ++spoilt_plans_ == kMostSpoiltPlans)) throw Starving();
    refresh();
    return false;
  }

  bool still_holds(const kcv::ReadSet& reads) override {
    const Reading planned = reading_;
    // A wait that times out in here ends the attempt, but not the session.
    const OnExit put_back([&] { reading_ = planned; });
    Snapshot latest = guarded([] { return RegisterSnapshot(GetLatestSnapshot()); });
    reading_ = {latest, planned.writable, true};
    // The fence keeps the configuration as it is, but an older snapshot may predate the fence.
    const bool holds =
        (!tenant_.is_distributed && same_commits(*planned.snapshot, *latest)) ||
        (reads.still_holds() &&
         (!IsolationUsesXactSnapshot() || catalog::read_configuration(store_) == configuration_));
    guarded([&] { UnregisterSnapshot(latest); });
    return holds;
  }

  bool is_last_change(kcv::ChangeId id) override {
    const Datum sequence = ObjectIdGetDatum(tenant_.relation("changes"));
    return id == guarded([&] {
             return DatumGetInt64(DirectFunctionCall1(pg_sequence_last_value, sequence));
           });
  }

  kcv::ChangeId next_change() override {
    const Oid sequence = tenant_.relation("changes");
    const kcv::ChangeId id = guarded([&] { return nextval_internal(sequence, true); });
    if (tenant_.is_distributed) make_durable(sequence);
    this_transaction().changes.emplace(tenant_.schema, id);
    call_worker(tenant_);
    return id;
  }

  void note_events(std::span<const graph::Event> events) override {
    if (configuration_.policies_version.empty() || !has_data_guard(tenant_.names)) return;
    const auto may_move_a_ban = [&](const graph::Event& event) {
      return !event.is_about_entity() || (event.action != graph::Action::Linked &&
                                          types().symbols().name(event.type).starts_with("pg_"));
    };
    if (std::ranges::any_of(events, may_move_a_ban)) announce_change();
  }

 private:
  class Whole final : public catalog::ForwardingSession {
   public:
    explicit Whole(TenantSession& session) : ForwardingSession(session), session_(session) {}

    kcv::Store& store() override { return session_.store_; }
    catalog::Directory& directory() override { return session_.directory_; }
    Session& unscreened() override { return *this; }

   private:
    TenantSession& session_;
  };

  // Moves past the transaction's snapshot. On another node statements cannot, so there must have
  // been no change since.
  void catch_up() {
    const auto state = [&] {
      return std::pair(catalog::read_configuration(store_),
                       tenant_.is_distributed ? end_of_log(store_) : EndOfLog());
    };
    const auto seen = state();
    take_snapshot(GetLatestSnapshot);
    reading_.is_latest = true;
    if (state() != seen) throw_conflict();
    reading_.is_latest = false;
  }

  // A restart ends every connection, so each needs to look only once.
  bool finds_move_ordered() {
    if (!cache_.is_first_use()) return false;
    const int count = configuration_.shards.count;
    return catalog::Upkeep(store_)[catalog::Upkeep::TargetShards].value_or(count) != count;
  }

  void configure() {
    const std::optional<catalog::Configuration> configuration = catalog::read_configuration(store_);
    if (!configuration) throw_no_tenant(tenant_.names.tenant());
    configuration_ = *configuration;
    store_.set_shard_map(configuration_.shards);
  }

  void take_snapshot(Snapshot (*get)()) {
    guarded([&] {
      UnregisterSnapshot(std::exchange(reading_.snapshot, InvalidSnapshot));
      reading_.snapshot = RegisterSnapshot(get());
    });
  }

  const Tenant& tenant_;
  std::string user_;
  std::string acting_for_ = user_;
  std::string label_{actor_label()};
  graph::Time started_ = current_time();
  const WritersFence* fence_;
  int spoilt_plans_ = 0;
  TenantCache& cache_;
  Reading reading_;
  std::unique_ptr<TableStore> owned_store_;
  TableStore& store_ = *owned_store_;
  TableDirectory directory_;
  catalog::Configuration configuration_;
  Whole whole_{*this};
  Policies applied_;
  std::optional<catalog::Screen> screen_;
  std::optional<catalog::ScreenedSession> shown_;
};

bool in_session = false;

bool is_granted_any(catalog::Session& session, catalog::Privileges privileges) {
  return session.screen() != nullptr && session.screen()->rules().may_ever(privileges);
}

// Asked beforehand, so that a mere reader cannot take the locks of a writer.
bool is_lifted_by_policy(const std::string& tenant, const Need& need) {
  if (need.privileges.empty() || has_level(GetUserId(), tenant, need.level) ||
      !has_level(GetUserId(), tenant, Level::Read)) {
    return false;
  }
  bool is_lifted = false;
  reading(tenant,
          [&](catalog::Session& session) { is_lifted = is_granted_any(session, need.privileges); });
  return is_lifted;
}

void require_tenant_privileges(catalog::Session& session, catalog::Privileges privileges) {
  if (session.screen() == nullptr) return;
  for (const catalog::Privilege each : privileges.members()) {
    if (info_of(each).held_on == catalog::HeldOn::Tenant) session.screen()->require({each});
  }
}

}  // namespace

Need::Need(catalog::Privileges any_of) : level(Level::Admin), privileges(any_of) {
  for (const catalog::Privilege each : any_of.members())
    level = std::min(level, info_of(each).level);
}

bool is_in_session() { return in_session; }

void with_session(const std::string& tenant, Purpose purpose, std::optional<Need> need,
                  const SessionWork& work) {
  if (purpose != Purpose::Read) require_writable("a change to the catalog");
  const char* user = purpose == Purpose::Read ? "" : role_name(GetUserId());
  const LOCKMODE mode = purpose == Purpose::Write         ? RowShareLock
                        : purpose == Purpose::ChangeTypes ? ExclusiveLock
                                                          : AccessShareLock;
  const Oid caller = GetUserId();
  const bool is_lifted = need && is_lifted_by_policy(tenant, *need);
  const auto level = need ? std::optional(is_lifted ? Level::Read : need->level) : std::nullopt;
  const bool is_amid_move = purpose == Purpose::ChangeTypes && !await_move(tenant, level);
  const Tenant opened = open_tenant(tenant, level, is_amid_move ? RowShareLock : mode);
  if (is_amid_move && !stop_writers_amid_move(opened)) throw_conflict();
  if (purpose != Purpose::Read) require_thawed(opened);
  if (mode != AccessShareLock && opened.is_distributed) finish_scans(tenant);
  if (purpose == Purpose::Write) join_writers(opened);
  const OnExit end_session([before = std::exchange(in_session, true)] { in_session = before; });
  as_role(opened.owner, [&] {
    if (purpose != Purpose::Read && opened.is_distributed) begin_remote_write(opened);
    WritersFence fence(opened);
    for (bool done = false; !done;) {
      TenantSession session(opened, purpose, user, purpose == Purpose::Write ? &fence : nullptr);
      if (need) {
        session.apply_policies(caller, purpose);
        if (is_lifted && !is_granted_any(session, need->privileges)) {
          throw_lacks_level(caller, tenant, need->level);
        }
        require_tenant_privileges(session, need->privileges);
      }
      try {
        work(session);
        done = true;
      } catch (const Starving&) {
        fence.try_to_be_alone();
      }
      session.close();
    }
    fence.share();
  });
}

void call_worker(const Tenant& tenant) {
  if (!worker_is_enabled() || guarded(RecoveryInProgress)) return;
  guarded(attach_board);
  this_transaction().tenants_with_work.insert(tenant.schema);
}

}  // namespace metagraph::pg
