#include "metagraph/catalog/link_writer.h"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/document_tags.h"
#include "metagraph/catalog/provenance.h"
#include "metagraph/catalog/records.h"
#include "metagraph/graph/guids.h"

namespace metagraph::catalog {
namespace {

using graph::Direction;
using graph::Edge;
using graph::EdgeQuery;
using graph::Record;
using graph::VertexId;
using types::Attribute;
using types::Link;

bool is_named(const Link& link, std::string_view relationship) {
  return link.relationship != nullptr && link.relationship->name() == relationship;
}

bool is_ordered(const Attribute& attribute) {
  return attribute.type->kind == types::Kind::Array &&
         attribute.def->cardinality != types::Cardinality::Set;
}

EdgeQuery between(const Lane& lane, const VertexId& holder, const VertexId& far, bool deleted) {
  EdgeQuery query = lane.query(holder, deleted);
  query.far = far;
  return query;
}

// A symmetric link's edge may have been made from either end.
std::vector<Lane> both_ways(const Lane& lane) {
  if (!lane.link->symmetric) return {lane};
  return {lane, {lane.link, graph::opposite(lane.direction)}};
}

bool has_generated_guid(const Edge& edge) {
  const VertexId home = graph::home_of(edge.guid);
  return home == edge.from || home == edge.to || home.first_guid == edge.guid;
}

// The link through which `inverse` refers back to an entity of `holder_type`.
const Link& inverse_link(const Attribute& inverse, const types::Type& holder_type) {
  const auto found = std::ranges::find_if(inverse.links, [&](const Link& link) {
    return link.target == nullptr || holder_type.is_a(*link.target);
  });
  return found == inverse.links.end() ? inverse.links.front() : *found;
}

[[noreturn]] void throw_wrong_type(const Reference& reference, const types::Type& found,
                                   const types::Type& wanted) {
  throw Error(Code::WrongEndType,
              cat(reference.id.describe(), " is a ", found.name(), ", not a ", wanted.name()));
}

}  // namespace

const Link& choose_link(const Attribute& attribute, const Reference& reference,
                        const types::Type& target_type) {
  if (!attribute.is_relationship()) return attribute.links.front();
  const std::string_view named = reference.source["relationshipType"].text();
  const Link* chosen = nullptr;
  for (const Link& link : attribute.links) {
    if (target_type.is_a(*link.target) && (chosen == nullptr || is_named(link, named))) {
      chosen = &link;
    }
  }
  if (chosen == nullptr) throw_wrong_type(reference, target_type, *attribute.links.front().target);
  return *chosen;
}

void check_target(const Reference& reference, const types::Type& target_type) {
  if (reference.attribute->is_relationship()) {
    choose_link(*reference.attribute, reference, target_type);
  } else if (reference.declared != nullptr && !target_type.is_a(*reference.declared)) {
    throw_wrong_type(reference, target_type, *reference.declared);
  }
}

// One edge that a value asks for.
struct LinkWriter::Wish {
  const Reference* reference;
  const Record* far;
  const Link* link;
  bool link_is_named;  // Otherwise an edge of any of the attribute's links will do.
  Bytes slot;
  std::optional<bool> deleted;  // As the reference states it.
  std::optional<Guid> guid;     // In an import.

  Lane lane() const { return {link, link->direction}; }
};

// The active edges of an attribute, from which wishes take theirs.
class LinkWriter::Existing {
 public:
  explicit Existing(std::vector<LinkedEdge> edges)
      : edges_(std::move(edges)), taken_(edges_.size()) {
    std::ranges::sort(edges_, {}, key_of);
  }

  std::optional<LinkedEdge> take(const Wish& wish) {
    const Key key(wish.far->id, wish.slot);
    for (auto found = std::ranges::lower_bound(edges_, key, {}, key_of);
         found != edges_.end() && key_of(*found) == key; ++found) {
      const auto index = static_cast<std::size_t>(found - edges_.begin());
      if (taken_[index] || (wish.link_is_named && found->edge->label != wish.link->label)) continue;
      // A deleted edge in an export can have an active successor.
      if (wish.deleted == true && wish.guid != found->edge->guid) continue;
      taken_[index] = true;
      return *found;
    }
    return std::nullopt;
  }

  std::vector<LinkedEdge> rest() const {
    std::vector<LinkedEdge> left;
    for (std::size_t i = 0; i < edges_.size(); ++i) {
      if (!taken_[i]) left.push_back(edges_[i]);
    }
    return left;
  }

 private:
  using Key = std::pair<VertexId, Bytes>;
  static Key key_of(const LinkedEdge& linked) { return {linked.far(), linked.edge->slot}; }

  std::vector<LinkedEdge> edges_;
  std::vector<bool> taken_;
};

LinkWriter::LinkWriter(Editor& editor, bool is_import, types::IgnoredAttributes& ignored)
    : editor_(editor),
      graph_(editor.graph()),
      is_import_(is_import),
      encoder_({.keep_nulls = is_import, .require_mandatory = !is_import, .ignored = &ignored}) {}

std::vector<LinkWriter::Wish> LinkWriter::wishes_of(const LinkValue& value) const {
  const Attribute& attribute = *value.attribute;
  std::vector<Wish> wishes;
  std::unordered_map<const Record*, int> times_named;
  for (std::size_t i = 0; i < value.references.size(); ++i) {
    checkpoint();
    const Reference& reference = value.references[i];
    const Record* far = value.targets[i];
    if (far == nullptr) continue;
    const Link& link = choose_link(attribute, reference, editor_.type_of(*far));
    Wish wish{&reference, far, &link, is_named(link, reference.source["relationshipType"].text())};
    if (const json::Value status = reference.source["relationshipStatus"]; status.is_string()) {
      wish.deleted = status.text() == "DELETED";
    }
    // An entity that is read and sent back lists its deleted edges too.
    if (wish.deleted == true && !is_import_) continue;
    if (is_import_) wish.guid = Guid::parse(reference.source["relationshipGuid"].text());

    wish.slot = editor_.arena().copy(reference.map_key);
    if (attribute.type->kind == types::Kind::Array && wish.deleted != true) {
      const int repeat = times_named[far]++;
      if (repeat > 0 && (!is_ordered(attribute) || attribute.is_relationship())) continue;
      if (repeat > 0) wish.slot = editor_.arena().copy(std::to_string(repeat));
    }
    wishes.push_back(wish);
  }
  return wishes;
}

void LinkWriter::load(std::span<const LinkValue> values) {
  std::vector<EdgeQuery> queries;
  queries.reserve(values.size());
  for (const LinkValue& value : values) {
    for (const Lane& lane : lanes_of(*value.attribute)) {
      queries.push_back(lane.query(value.holder->id));
    }
  }
  graph_.load_edges(queries);

  Needs needs;
  for (const LinkValue& value : values) add_needs(value, needs);
  graph_.load_edges(needs.edges);
  graph_.load_edge_guids(needs.edge_guids);
  for (const auto& [far, attribute] : needs.singles) {
    for (const LinkedEdge& linked : editor_.edges_of(*far, *attribute)) {
      needs.departures.push_back({far, attribute, linked});
    }
  }
  load_departures(needs.departures);
}

// Fetches what disconnect() needs.
void LinkWriter::load_departures(std::span<const Departure> departures) {
  std::vector<VertexId> far_ends;
  for (const Departure& each : departures) far_ends.push_back(each.linked.far());
  graph_.load_records(far_ends);
  std::vector<EdgeQuery> opposites;
  for (const auto& [holder, attribute, linked] : departures) {
    const types::Type& far_type = editor_.type_of(graph_.record(linked.far()));
    const Attribute* inverse = inverse_attribute(*attribute, *linked.lane.link, far_type);
    if (inverse == nullptr) continue;
    for (const Lane& lane : lanes_of(*inverse)) {
      opposites.push_back(between(lane, linked.far(), holder->id, false));
    }
  }
  graph_.load_edges(opposites);
}

// Asks only for what a change would need, so that sending the same again stays cheap.
void LinkWriter::add_needs(const LinkValue& value, Needs& needs) {
  const VertexId& holder = value.holder->id;
  const auto need_far_side = [&](const Attribute* attribute, const Record& far, bool is_inverse) {
    if (attribute == nullptr || !(is_single(*attribute) || is_inverse)) return;
    for (const Lane& lane : lanes_of(*attribute)) {
      needs.edges.push_back(is_single(*attribute) ? lane.query(far.id)
                                                  : between(lane, far.id, holder, false));
    }
    if (is_single(*attribute)) needs.singles.emplace_back(&far, attribute);
  };

  Existing existing(editor_.edges_of(*value.holder, *value.attribute));
  const std::vector<Wish> wishes = wishes_of(value);
  for (const Wish& wish : wishes) {
    const std::optional<LinkedEdge> found = existing.take(wish);
    if (wish.guid && (!found || found->edge->guid != wish.guid))
      needs.edge_guids.push_back(*wish.guid);
    if (found) continue;
    const types::Type& far_type = editor_.type_of(*wish.far);
    need_far_side(far_attribute(*wish.link, far_type), *wish.far, false);
    need_far_side(inverse_attribute(*value.attribute, *wish.link, far_type), *wish.far, true);
    if (is_import_ || value.is_synced || wish.far->deleted || value.holder->deleted) {
      for (const Lane& lane : both_ways(wish.lane())) {
        needs.edges.push_back(between(lane, holder, wish.far->id, true));
      }
    }
  }
  for (const LinkedEdge& leaving : displaced(value, wishes, existing)) {
    needs.departures.push_back({value.holder, value.attribute, leaving});
  }
}

// The edges that no wish has taken, and that do not stay beside the new ones.
std::vector<LinkedEdge> LinkWriter::displaced(const LinkValue& value, std::span<const Wish> wishes,
                                              const Existing& existing) {
  std::vector<LinkedEdge> rest = existing.rest();
  if (value.is_synced && wishes.empty()) return {};
  if (rest.empty() || is_single(*value.attribute) || !(value.appends || value.is_synced))
    return rest;
  std::unordered_set<Bytes> keys_sent;
  std::unordered_set<VertexId> targets_synced;
  for (const Wish& wish : wishes) {
    if (value.attribute->type->kind == types::Kind::Map) keys_sent.insert(wish.slot);
    if (value.is_synced) targets_synced.insert(wish.far->id);
  }
  // A claim names just the target, so no sweep would remove a repeat or a former key of it.
  std::erase_if(rest, [&](const LinkedEdge& other) {
    return !keys_sent.contains(other.edge->slot) &&
           !(targets_synced.contains(other.far()) && note_on(*other.edge) == EdgeNote::Made);
  });
  return rest;
}

void LinkWriter::write(const LinkValue& value) {
  const Attribute& attribute = *value.attribute;
  const std::vector<Wish> wishes = wishes_of(value);
  const bool single = is_single(attribute);
  if (single && wishes.empty() && !value.references.empty()) return;  // Its target was skipped.

  Existing existing(editor_.edges_of(*value.holder, attribute));
  std::vector<std::optional<LinkedEdge>> found;
  found.reserve(wishes.size());
  for (const Wish& wish : wishes) found.push_back(existing.take(wish));

  // Atlas lets a single end have several edges, and exports just one of them from that end.
  const bool keeps_others = is_import_ && single && !found.empty() && found[0];
  for (const LinkedEdge& other :
       keeps_others ? std::vector<LinkedEdge>() : displaced(value, wishes, existing)) {
    checkpoint();
    // Whoever sends back what they read has not left out what they could not see.
    const auto replaces = [&](const Wish& wish) {
      return single || (attribute.type->kind == types::Kind::Map && wish.slot == other.edge->slot);
    };
    if (graph_.hides(other.far()) && std::ranges::none_of(wishes, replaces)) continue;
    disconnect(*value.holder, attribute, other);
  }

  // What is appended to a list goes after the elements that it has, which keep their places.
  std::vector<LinkedEdge> listed;
  if (value.appends && is_ordered(attribute)) {
    listed = editor_.edges_of(*value.holder, attribute);
    std::ranges::sort(listed, listed_before);
  }
  for (std::size_t i = 0; i < wishes.size(); ++i) {
    checkpoint();
    const LinkedEdge linked = found[i] ? *found[i] : fulfil(value, wishes[i]);
    if (is_import_) import_details(linked, wishes[i]);
    if (!value.appends || !found[i]) listed.push_back(linked);
  }
  if (attribute.type->kind == types::Kind::Array) keep_order(value, listed);
}

// Makes the edge for a wish that no active edge meets.
LinkedEdge LinkWriter::fulfil(const LinkValue& value, const Wish& wish) {
  const Record& holder = *value.holder;
  Edge edge = new_edge(holder, *wish.link, *wish.far);
  edge.slot = wish.slot;
  if (is_import_) edge.deleted = wish.deleted.value_or(edge.deleted);

  if (!edge.deleted) {
    if (const Attribute* other_end = far_attribute(*wish.link, editor_.type_of(*wish.far))) {
      make_room(*wish.far, *other_end, holder);
    }
  }
  std::optional<LinkedEdge> linked;
  if (!edge.deleted) {
    linked =
        take_back(holder, wish.link_is_named ? both_ways(wish.lane()) : lanes_of(*value.attribute),
                  *wish.far, wish.slot);
  }
  if (!linked && (is_import_ || edge.deleted)) linked = former_edge(holder, wish);
  if (!linked && value.is_synced) linked = resync(holder, wish);
  if (!linked) {
    if (value.is_synced) set_note(edge, EdgeNote::Made, editor_.arena());
    const bool keeps_guid = wish.guid && graph_.relationship(*wish.guid) == nullptr;
    edge.guid = keeps_guid ? *wish.guid : graph_.new_edge_guid(edge.from, edge.to);
    edge.attributes = sent_attributes(wish, {}, true);
    linked = {&add(edge), wish.lane()};
  }
  if (!edge.deleted) {
    set_deleted(*linked->edge, false);
    note_connected(holder, *value.attribute, *linked);
  }
  return *linked;
}

Edge LinkWriter::new_edge(const Record& holder, const Link& link, const Record& far) {
  Edge edge = editor_.draft_edge(holder, link, far);
  // An entity's update time is at least that of its edges, and an import must not move it.
  if (is_import_) {
    edge.created = edge.updated = holder.updated.at < far.updated.at ? holder.updated : far.updated;
  }
  return edge;
}

// The deleted edge that a wish means, if any.
std::optional<LinkedEdge> LinkWriter::former_edge(const Record& holder, const Wish& wish) {
  for (const Lane& lane : both_ways(wish.lane())) {
    for (const Edge* edge : graph_.edges(between(lane, holder.id, wish.far->id, true))) {
      if (edge->slot == wish.slot && (!wish.guid || wish.guid == edge->guid)) return {{edge, lane}};
    }
  }
  return std::nullopt;
}

// Takes up an edge that a sync made and that was deleted, so that it is not listed twice.
std::optional<LinkedEdge> LinkWriter::resync(const Record& holder, const Wish& wish) {
  const std::optional<LinkedEdge> former = former_edge(holder, wish);
  if (!former || note_on(*former->edge) != EdgeNote::Made) return std::nullopt;
  Edge resumed = *former->edge;
  resumed.attributes = sent_attributes(wish, resumed.attributes, false);
  resumed.updated = editor_.stamp();
  graph_.update_edge(*former->edge, resumed);
  return former;
}

Bytes LinkWriter::sent_attributes(const Wish& wish, Bytes stored, bool is_new) {
  const types::Type* relationship = wish.link->relationship;
  if (relationship == nullptr || relationship->attributes.empty()) return stored;
  const json::Value sent = wish.reference->source["relationshipAttributes"];
  const json::Value attributes =
      sent.find("attributes") != nullptr || sent.find("typeName") != nullptr ? sent["attributes"]
                                                                             : sent;
  try {
    return editor_.arena().copy(encoder_.fields(*relationship, attributes, stored, is_new));
  } catch (const Error& error) {
    throw Error(Code::InvalidRelationshipValue, cat(relationship->name(), ": ", error.message()),
                error.hint());
  }
}

// An import sets the guid, state, attributes and flow of tags of an edge that exists already too.
void LinkWriter::import_details(const LinkedEdge& linked, const Wish& wish) {
  const Edge& edge = *linked.edge;
  Edge changed = edge;
  // Older versions of Atlas kept an edge for each end, so the ends may disagree. The source wins.
  const bool may_rename = linked.lane.direction == Direction::Out || has_generated_guid(edge);
  if (may_rename && wish.guid && wish.guid != edge.guid &&
      graph_.relationship(*wish.guid) == nullptr) {
    changed.guid = *wish.guid;
  }
  changed.deleted = wish.deleted.value_or(edge.deleted);
  changed.attributes = sent_attributes(wish, edge.attributes, false);
  const json::Value sent = wish.reference->source;
  changed.propagation =
      types::parse_propagation(sent["propagateTags"].text()).value_or(edge.propagation);
  changed.extras =
      with_imported_blocks(editor_, edge.extras, sent["blockedPropagatedClassifications"]);
  graph_.update_edge(edge, changed);
}

// Frees a single attribute of `far` for `newcomer`. An import takes its edges as they come.
void LinkWriter::make_room(const Record& far, const Attribute& attribute, const Record& newcomer) {
  if (!is_single(attribute)) return;
  graph_.require_lock(far.id, kcv::LockMode::Edit);
  for (const LinkedEdge& other : editor_.edges_of(far, attribute)) {
    if (!is_import_ || other.far() == newcomer.id) disconnect(far, attribute, other);
  }
}

void LinkWriter::note_connected(const Record& holder, const Attribute& attribute,
                                const LinkedEdge& added) {
  const Link& link = *added.lane.link;
  const Record& far = graph_.record(added.far());
  touched_.emplace_back(far.id, added.edge);
  if (link.owned) adoptions_.emplace(far.id, added.edge);
  if (link.relationship != nullptr && link.relationship->end_links[1 - link.end].owned) {
    adoptions_.emplace(holder.id, added.edge);
  }
  if (const Attribute* inverse = inverse_attribute(attribute, link, editor_.type_of(far))) {
    add_inverse(far, *inverse, holder);
  }
}

void LinkWriter::add_inverse(const Record& far, const Attribute& inverse, const Record& holder) {
  const Link& link = inverse_link(inverse, editor_.type_of(holder));
  const Lane lane{&link, link.direction};
  if (!graph_.edges(between(lane, far.id, holder.id, false)).empty()) return;
  Edge edge = new_edge(far, link, holder);
  if (edge.deleted || inverse.type->kind == types::Kind::Map) return;
  make_room(far, inverse, holder);
  std::optional<LinkedEdge> linked = take_back(far, {&lane, 1}, holder, {});
  if (!linked) {
    edge.guid = graph_.new_edge_guid(edge.from, edge.to);
    linked = {&add(edge), lane};
  }
  if (link.owned) adoptions_.emplace(holder.id, linked->edge);
}

void LinkWriter::disconnect(const Record& holder, const Attribute& attribute,
                            const LinkedEdge& linked) {
  const Link& link = *linked.lane.link;
  const Record& far = graph_.record(linked.far());
  drop(*linked.edge);
  if (link.owned) released_.push_back(far.id);
  if (editor_.types().symbols().name(link.label).starts_with("r:")) {
    touched_.emplace_back(far.id, linked.edge);
  }
  if (const Attribute* inverse = inverse_attribute(attribute, link, editor_.type_of(far))) {
    for (const Lane& lane : lanes_of(*inverse)) {
      for (const Edge* edge : graph_.edges(between(lane, far.id, holder.id, false))) drop(*edge);
    }
    touched_.emplace_back(far.id, linked.edge);
  }
}

const Edge& LinkWriter::add(const Edge& edge) {
  return *added_.emplace_back(&graph_.add_edge(edge));
}

void LinkWriter::set_deleted(const Edge& edge, bool deleted) {
  Edge changed = edge;
  changed.deleted = deleted;
  graph_.update_edge(edge, changed);
}

void LinkWriter::drop(const Edge& edge) {
  if (dropped_.insert(&edge).second) dropped_by_ends_.emplace(std::pair(edge.from, edge.to), &edge);
  ever_dropped_.insert(&edge);
  set_deleted(edge, true);
}

// Undoes the drop of such an edge, if there was one.
std::optional<LinkedEdge> LinkWriter::take_back(const Record& holder, std::span<const Lane> lanes,
                                                const Record& far, Bytes slot) {
  for (const Lane& lane : lanes) {
    const bool outgoing = lane.direction == Direction::Out;
    const auto [first, last] = dropped_by_ends_.equal_range(
        outgoing ? std::pair(holder.id, far.id) : std::pair(far.id, holder.id));
    for (auto each = first; each != last; ++each) {
      const Edge* edge = each->second;
      if (edge->label != lane.link->label || edge->slot != slot) continue;
      dropped_by_ends_.erase(each);
      dropped_.erase(edge);
      set_deleted(*edge, false);
      return {{edge, lane}};
    }
  }
  return std::nullopt;
}

void LinkWriter::finish() {
  for (const auto& [ends, edge] : dropped_by_ends_) {
    checkpoint();
    editor_.delete_edge(*edge);
  }
  // One that came and went within the plan leaves no trace.
  for (const Edge* edge : added_) {
    if (dropped_.contains(edge)) graph_.remove_edge(*edge);
  }
  std::unordered_set<const Edge*> came;
  if (!ever_dropped_.empty()) came.insert(added_.begin(), added_.end());
  for (const auto& [far, edge] : touched_) {
    const bool undone =
        ever_dropped_.contains(edge) && came.contains(edge) == dropped_.contains(edge);
    if (!undone) neighbours_.push_back(far);
  }
}

// Numbers the edges only if they would not be listed as sent anyway. A set keeps the order that it
// has for as long as its members stay the same.
void LinkWriter::keep_order(const LinkValue& value, std::span<const LinkedEdge> sent) {
  if (std::ranges::is_sorted(sent, listed_before) ||
      (!is_ordered(*value.attribute) &&
       (value.appends || !has_changed(*value.holder, *value.attribute)))) {
    return;
  }
  std::uint32_t position = 0;
  for (const LinkedEdge& linked : sent) {
    Edge placed = *linked.edge;
    (linked.lane.direction == Direction::Out ? placed.from_position : placed.to_position) =
        ++position;
    graph_.update_edge(*linked.edge, placed);
  }
}

bool LinkWriter::has_changed(const Record& holder, const Attribute& attribute) {
  return std::ranges::any_of(lanes_of(attribute), [&](const Lane& lane) {
    return graph_.edges_differ(holder.id, lane.link->label, lane.direction);
  });
}

bool LinkWriter::is_adopted(const VertexId& child) const {
  const auto [first, last] = adoptions_.equal_range(child);
  return std::any_of(first, last,
                     [&](const auto& each) { return !dropped_.contains(each.second); });
}

}  // namespace metagraph::catalog
