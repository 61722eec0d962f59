#include "metagraph/catalog/past.h"

#include <algorithm>
#include <stdexcept>
#include <unordered_map>

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/configuration.h"
#include "metagraph/catalog/history.h"
#include "metagraph/catalog/screened_session.h"
#include "metagraph/catalog/type_store.h"
#include "metagraph/graph/cells.h"
#include "metagraph/graph/rewinder.h"

namespace metagraph::catalog {
namespace {

using kcv::ChangeId;
using kcv::StoreId;

[[noreturn]] void throw_not_kept() { throw std::logic_error("the past has only an edgestore"); }

class PastStore final : public kcv::Store {
 public:
  // It shows the changes that are beyond `limit` in neither position nor time.
  PastStore(kcv::Store& present, graph::Mark limit) : present_(present), limit_(limit) {}

  void move_to(graph::Mark limit) { limit_ = limit; }

  bool had_happened(ChangeId id) {
    learn({id});
    const auto& [pending, numbered] = standings_[id];
    return !pending &&
           (!numbered || (numbered->position <= limit_.position && numbered->at <= limit_.at));
  }

  std::vector<kcv::Slice> read(StoreId store, std::span<const kcv::SliceQuery> queries,
                               Arena& arena) override {
    if (store != StoreId::Edges) throw_not_kept();
    const std::vector<graph::Version> versions = rewind(queries, arena);
    auto& cells = arena.make<std::pmr::vector<kcv::Cell>>(&arena);
    cells.reserve(versions.size());
    for (const graph::Version& version : versions) cells.push_back(version.cell);

    const auto index_of = [&](const kcv::Address& at) {
      return static_cast<std::size_t>(
          std::ranges::lower_bound(versions, at, {}, &graph::Version::address) - versions.begin());
    };
    std::vector<kcv::Slice> slices;
    for (const kcv::SliceQuery& query : queries) {
      const std::size_t first = index_of({query.key, query.start});
      const std::size_t count = std::max(first, index_of({query.key, query.end})) - first;
      slices.push_back(kcv::Slice(cells).subspan(first, std::min<std::size_t>(count, query.limit)));
    }
    return slices;
  }

  std::vector<Bytes> keys(StoreId, const kcv::KeyQuery&, Arena&) override { throw_not_kept(); }
  void mutate(StoreId, const kcv::Mutation&, ChangeId) override { throw_not_kept(); }
  bool claim(StoreId, std::span<const kcv::Entry>, ChangeId) override { throw_not_kept(); }
  void lock(StoreId, std::span<const kcv::Lock>) override { throw_not_kept(); }

 private:
  void learn(std::vector<ChangeId> ids) {
    std::erase_if(ids, [&](ChangeId id) { return standings_.contains(id); });
    const std::vector<graph::Standing> standings = graph::read_standings(present_, ids);
    for (std::size_t i = 0; i < ids.size(); ++i) standings_[ids[i]] = standings[i];
  }

  // In order of their addresses.
  std::vector<graph::Version> rewind(std::span<const kcv::SliceQuery> queries, Arena& arena) {
    std::vector<kcv::SliceQuery> whole(queries.begin(), queries.end());
    for (kcv::SliceQuery& query : whole) query.columns_only = false;
    graph::Rewinder rewinder(present_, whole, arena);
    learn(rewinder.known_changes());
    std::vector<graph::Version> versions;
    while (!rewinder.done()) {
      if (had_happened(rewinder.change_at_hand())) {
        std::ranges::copy(rewinder.keep(arena), std::back_inserter(versions));
      } else {
        Arena scratch;
        const graph::Step step = rewinder.undo(scratch);
        if (step.change) continue;
        for (const auto& [key, cell] : step.after) {  // There is no seeing behind a raw write.
          versions.push_back({key, {cell.column, arena.copy(cell.value), cell.change}});
        }
      }
    }
    std::ranges::sort(versions, [](const graph::Version& a, const graph::Version& b) {
      checkpoint();
      return a.address() < b.address();
    });
    return versions;
  }

  kcv::Store& present_;
  graph::Mark limit_;
  std::unordered_map<ChangeId, graph::Standing> standings_;
};

class PastSession final : public Session {
 public:
  PastSession(Session& present, graph::Mark limit)
      : present_(present), store_(present.store(), limit) {}

  void move_to(graph::Mark limit, bool has_other_types) {
    store_.move_to(limit);
    if (has_other_types) knows_types_ = false;
  }

  kcv::Store& store() override { return store_; }
  const types::Registry& types() override {
    if (!knows_types_) read_types();
    return former_types_ ? *former_types_ : present_.types();
  }

  Directory& directory() override { throw_not_kept(); }
  graph::Byline byline() override { throw_not_kept(); }
  graph::GuidMaker guid_maker() override { throw_not_kept(); }
  bool knows_time_zone(std::string_view) override { throw_not_kept(); }
  bool matches_pattern(std::string_view, std::string_view) override { throw_not_kept(); }
  bool attempt(Contention, const std::function<bool()>&) override { throw_not_kept(); }
  bool still_holds(const kcv::ReadSet&) override { throw_not_kept(); }
  ChangeId next_change() override { throw_not_kept(); }
  bool is_last_change(ChangeId) override { throw_not_kept(); }

 private:
  void read_types() {
    Arena arena;
    const kcv::Slice version = kcv::read_slice(present_.store(), StoreId::System,
                                               graph::one_cell(kTypesVersionAddress, arena), arena);
    const bool are_present = version.empty() || store_.had_happened(version[0].change);
    former_types_ = are_present ? nullptr : read_former_types(present_.store(), store_);
    knows_types_ = true;
  }

  Session& present_;
  PastStore store_;
  bool knows_types_ = false;
  std::shared_ptr<const types::Registry> former_types_;
};

}  // namespace

void as_of(Session& present, graph::Time time, const std::function<void(Session&)>& read,
           Hidden hidden) {
  require_time_kept(graph::read_bounds(present.store()), time);
  PastSession past(present.unscreened(), {INT64_MAX, time});
  ScreenedSession shown(past, present.screen(), hidden);
  try {
    read(shown);
  } catch (const Error& error) {
    if (error.code() != Code::EntityNotFound) throw;
    throw Error(error.code(), error.message() + " as of that time",
                "A change counts from when the worker or metagraph.maintain() numbered it.");
  }
}

struct Playback::State {
  explicit State(Session& present)
      : past(present.unscreened(), {}), shown(past, present.screen()) {}

  PastSession past;
  ScreenedSession shown;
};

Playback::Playback(Session& present) : state_(std::make_unique<State>(present)) {}
Playback::~Playback() = default;

Session& Playback::after(graph::Position end, graph::Origin origin) {
  state_->past.move_to({end, INT64_MAX}, origin == graph::Origin::Types);
  return state_->shown;
}

}  // namespace metagraph::catalog
