#include "metagraph/catalog/propagation.h"

#include <algorithm>
#include <map>
#include <set>

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/flows.h"
#include "metagraph/catalog/records.h"
#include "metagraph/graph/values.h"

namespace metagraph::catalog {
namespace {

using graph::Direction;
using graph::Edge;
using graph::Holding;
using graph::Record;
using graph::SourceState;
using graph::Tagging;
using graph::TagId;
using graph::VertexId;
using EdgeChange = graph::Workspace::EdgeChange;
using RecordChange = graph::Workspace::RecordChange;

bool can_cross(const Edge* edge, Direction direction, const TagId& tag) {
  return edge != nullptr && carries_tags(*edge, direction) && !graph::is_blocked(edge->extras, tag);
}

bool concerns_tags(const RecordChange& change) {
  const auto& [before, after] = change;
  if (before == nullptr) return after->deleted;
  return after == nullptr || before->deleted != after->deleted || before->guid != after->guid ||
         graph::blocks_in(before->extras) != graph::blocks_in(after->extras);
}

std::vector<Holding> far_ends(std::span<const Crossing> crossings) {
  std::vector<Holding> ends(crossings.size());
  std::ranges::transform(crossings, ends.begin(), &Crossing::far);
  return ends;
}

class Propagator {
 public:
  explicit Propagator(Editor& editor)
      : editor_(editor),
        tags_(editor.tags()),
        edges_(editor.graph().changed_carriers()),
        records_(editor.graph().changed_records()) {
    std::erase_if(records_, [](const RecordChange& change) { return !concerns_tags(change); });
  }

  void run() {
    load_holders();
    for (const RecordChange& change : records_) follow_source(change);
    follow_taggings();
    for (const RecordChange& change : records_) compare_blocks(change);
    for (const EdgeChange& change : edges_) compare_edge(change);
    withdraw();
    spread();
    restore_stranded_cycles();
    clear_removed_vertices();
    forget_purged_sources();
  }

 private:
  // A tag that may now cross an edge.
  struct Opening {
    VertexId from;
    Holding to;
  };

  Flows& flows() { return flows_ ? *flows_ : flows_.emplace(editor_); }

  template <typename Visit>
  static void for_each_upstream_end(const EdgeChange& change, Visit visit) {
    for (const Direction direction : {Direction::Out, Direction::In}) {
      for (const Edge* edge : {change.before, change.after}) {
        if (edge == nullptr || !carries_tags(*edge, direction)) continue;
        visit(*edge, direction);
        break;
      }
    }
  }

  void load_holders() {
    std::vector<VertexId> holders;
    for (const auto& [before, after] : records_)
      holders.push_back((after != nullptr ? after : before)->id);
    for (const EdgeChange& change : edges_) {
      for_each_upstream_end(change, [&](const Edge& edge, Direction direction) {
        holders.push_back(edge.near(direction));
      });
    }
    tags_.load_holders(holders);
  }

  std::vector<TagId> spreading_tags_of(const VertexId& holder) {
    std::vector<TagId> tags = tags_.tags_of(holder);
    std::erase_if(tags, [&](const TagId& tag) {
      return tag.source == holder && !tags_.tagging(tag).value().spreads();
    });
    return tags;
  }

  // A tagging repeats its source's guid and state, so that a copy can be read without the record.
  void follow_source(const RecordChange& change) {
    const Record& record = change.after != nullptr ? *change.after : *change.before;
    for (const TagId& tag : tags_.tags_of(record.id)) {
      if (tag.source != record.id) continue;
      Tagging tagging = tags_.tagging(tag).value();
      if (tagging.source_state == SourceState::Purged) continue;  // That of an earlier entity.
      tagging.source_guid = record.guid;
      tagging.source_state = change.after == nullptr ? SourceState::Purged
                             : record.deleted        ? SourceState::Deleted
                                                     : SourceState::Active;
      tags_.put(tagging);
    }
  }

  void follow_taggings() {
    std::vector<TagId> ended;
    std::vector<TagId> rewritten;
    std::vector<TagId> revived;
    for (const auto& [holding, before, after] : tags_.changes()) {
      if (!holding.is_direct()) {
        if (before.empty()) frontier_.push_back(holding);
        continue;
      }
      const Tagging old = before.empty() ? Tagging() : graph::decode_tagging(holding.tag, before);
      const Tagging now = after.empty() ? Tagging() : graph::decode_tagging(holding.tag, after);
      if (!old.spreads()) {
        if (now.spreads()) frontier_.push_back(holding);
      } else if (!now.spreads()) {
        ended.push_back(holding.tag);
      } else {
        if (!old.says_the_same(now)) rewritten.push_back(holding.tag);
        // While its source was gone, single copies could be removed.
        if (now.source_state < old.source_state) revived.push_back(holding.tag);
      }
    }
    for (const Holding& copy : copies_of(ended)) tags_.remove(copy);
    for (const Holding& copy : copies_of(rewritten)) tags_.rewrite_copy(copy);
    for (const TagId& tag : revived) frontier_.push_back(Holding::direct(tag));
    for (const Holding& copy : copies_of(revived)) {
      tags_.require_lock(copy.holder, kcv::LockMode::Exclusive);
      frontier_.push_back(copy);
    }
  }

  std::vector<Holding> copies_of(std::span<const TagId> tags) {
    tags_.load_copies(tags);
    std::vector<Holding> copies;
    for (const TagId& tag : tags)
      std::ranges::copy(tags_.copies_of(tag), std::back_inserter(copies));
    tags_.load(copies);
    return copies;
  }

  void compare_blocks(const RecordChange& change) {
    const auto& [before, after] = change;
    if (before == nullptr || after == nullptr || before->extras == after->extras) return;
    std::vector<Holding> stopped;
    for (const TagId& tag : spreading_tags_of(after->id)) {
      const bool is_blocked = graph::is_blocked(after->extras, tag);
      if (is_blocked == graph::is_blocked(before->extras, tag)) continue;
      (is_blocked ? stopped : frontier_).push_back({after->id, tag});
    }
    for (const Crossing& each : flows().down_edges(stopped)) cut(after->id, each.far);
  }

  void compare_edge(const EdgeChange& change) {
    for_each_upstream_end(change, [&](const Edge& edge, Direction direction) {
      checkpoint();
      for (const TagId& tag : spreading_tags_of(edge.near(direction))) {
        const bool could = can_cross(change.before, direction, tag);
        const bool can = can_cross(change.after, direction, tag);
        const Holding far{edge.far(direction), tag};
        if (can && !could) openings_.push_back({edge.near(direction), far});
        if (could && !can && takes_copies(change, far)) cut(edge.near(direction), far);
      }
    });
  }

  // As in Atlas, lineage that is deleted leaves its copies behind.
  bool takes_copies(const EdgeChange& change, const Holding& far) {
    if (editor_.takes_back_copies()) return true;
    if (change.after != nullptr && !change.after->deleted) return true;
    if (editor_.types().symbols().name(change.before->relationship) == kTermAssignment &&
        !editor_.bystanders().record(far.holder).deleted) {
      return true;
    }
    return change.after == nullptr && tags_.tagging(far.tag).value().leaves_with_source;
  }

  void cut(const VertexId& from, const Holding& far) {
    cut_off_.push_back(far);
    std::optional<VertexId>& origin = cut_origins_.try_emplace(far.tag, from).first->second;
    if (origin != from) origin.reset();
  }

  // Every copy downstream of a cut is removed. Those that another holder still reaches come back in
  // spread(), which is how a cycle fails to keep itself tagged.
  void withdraw() {
    for (std::vector<Holding> next = std::move(cut_off_); !next.empty();) {
      tags_.load(next);
      const std::size_t level = withdrawn_.size();
      for (const Holding& holding : next) {
        checkpoint();
        if (holding.is_direct() || !tags_.has(holding)) continue;
        tags_.remove(holding);
        // Two writers must not each rely on the route that the other cuts.
        tags_.require_lock(holding.holder, kcv::LockMode::Exclusive);
        withdrawn_.push_back(holding);
      }
      next = far_ends(flows().down(std::span(withdrawn_).subspan(level)));
    }
    if (withdrawn_.empty()) return;
    for (const Crossing& each : flows().up(withdrawn_))
      openings_.push_back({each.far.holder, withdrawn_[each.start]});
  }

  // No entity has its copy by way of its own outgoing edges. If the only one with a cut has lost it
  // all the same, it lies in a stranded cycle, and the tag may have entered that anywhere.
  void restore_stranded_cycles() {
    std::vector<Holding> lost;
    for (const Holding& holding : withdrawn_) {
      if (cut_origins_[holding.tag] == holding.holder && !tags_.has(holding))
        lost.push_back(holding);
    }
    if (lost.empty()) return;
    std::multimap<Holding, VertexId> feeders;
    for (const Crossing& each : flows().down(withdrawn_))
      feeders.emplace(each.far, withdrawn_[each.start].holder);
    while (!lost.empty()) {
      checkpoint();
      const Holding holding = lost.back();
      lost.pop_back();
      if (!tags_.add_copy(holding)) continue;
      frontier_.push_back(holding);
      for (auto [each, end] = feeders.equal_range(holding); each != end; ++each)
        lost.push_back({each->second, holding.tag});
    }
    spread();
  }

  void spread() {
    std::vector<VertexId> upstream(openings_.size());
    std::ranges::transform(openings_, upstream.begin(), &Opening::from);
    editor_.bystanders().load(upstream);
    std::vector<Holding> arrivals;
    for (const auto& [from, to] : std::exchange(openings_, {})) {
      checkpoint();
      if (passes_on(tags_, {from, to.tag}) && !is_stopped(editor_, {from, to.tag})) {
        arrivals.push_back(to);
      }
    }
    std::erase_if(frontier_, [&](const Holding& holding) { return !passes_on(tags_, holding); });
    while (!arrivals.empty() || !frontier_.empty()) {
      tags_.load(arrivals);
      for (const Holding& holding : arrivals) {
        checkpoint();
        if (!holding.is_direct() && tags_.add_copy(holding)) frontier_.push_back(holding);
      }
      arrivals = far_ends(flows().down(std::exchange(frontier_, {})));
    }
  }

  void clear_removed_vertices() {
    for (const auto& [before, after] : records_) {
      if (after != nullptr) continue;
      for (const TagId& tag : tags_.tags_of(before->id)) {
        if (tag.source != before->id) tags_.remove({before->id, tag});
      }
    }
  }

  void forget_purged_sources() {
    std::set<Holding> sources;
    std::map<TagId, std::int64_t> copies_lost;
    for (const auto& [holding, before, after] : tags_.changes()) {
      if (!before.empty() && (holding.is_direct() || after.empty()))
        sources.insert(Holding::direct(holding.tag));
      if (!holding.is_direct() && before.empty() != after.empty())
        copies_lost[holding.tag] += after.empty() ? 1 : -1;
    }
    tags_.load(std::vector(sources.begin(), sources.end()));
    std::vector<TagId> purged;
    std::vector<kcv::SliceQuery> queries;
    for (const Holding& source : sources) {
      const std::optional<Tagging> tagging = tags_.tagging(source.tag);
      if (!tagging || tagging->source_state != SourceState::Purged) continue;
      purged.push_back(source.tag);
      queries.push_back(graph::listings_query(source.tag.type, source.tag.source, editor_.arena()));
      // Enough to see the source's own listing, and one copy more than are lost.
      queries.back().limit =
          static_cast<std::uint32_t>(std::max<std::int64_t>(copies_lost[source.tag], 0) + 2);
    }
    const std::vector<kcv::Slice> slices =
        editor_.graph().reads().read(kcv::StoreId::Index, queries);
    for (std::size_t i = 0; i < purged.size(); ++i) {
      const TagId& tag = purged[i];
      tags_.require_lock(tag);  // Of two who remove the last two copies, one must see the other.
      const auto is_copy = [&](const kcv::Cell& listing) {
        return !graph::decode_listing(tag.type, listing.column).is_direct();
      };
      if (std::ranges::count_if(slices[i], is_copy) == copies_lost[tag])
        tags_.remove(Holding::direct(tag));
    }
  }

  Editor& editor_;
  graph::TagSheet& tags_;
  std::vector<EdgeChange> edges_;
  std::vector<RecordChange> records_;
  std::optional<Flows> flows_;
  std::vector<Holding> frontier_;  // Holdings whose tags have yet to go on from there.
  std::vector<Opening> openings_;
  std::vector<Holding> cut_off_;
  std::map<TagId, std::optional<VertexId>> cut_origins_;  // None if there are several.
  std::vector<Holding> withdrawn_;
};

}  // namespace

void propagate(Editor& editor) { Propagator(editor).run(); }

}  // namespace metagraph::catalog
