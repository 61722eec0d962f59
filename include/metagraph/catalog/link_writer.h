// Makes the edges of reference attributes match what was sent.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "metagraph/catalog/editor.h"
#include "metagraph/catalog/request.h"
#include "metagraph/types/value_encoder.h"

namespace metagraph::catalog {

/// One attribute of one entity, with its references resolved.
struct LinkValue {
  const graph::Record* holder = nullptr;
  const types::Attribute* attribute = nullptr;
  std::span<const Reference> references;
  std::span<const graph::Record* const> targets;  ///< One for each; nullptr skips it.
  bool appends = false;
  /// Edges to other targets stay, unless a single end or a map's key needs their place. New ones
  /// are noted as a sync's.
  bool is_synced = false;
};

/// The link of `attribute` that a reference to a `target_type` would use. Throws if none fits.
const types::Link& choose_link(const types::Attribute& attribute, const Reference& reference,
                               const types::Type& target_type);

/// Throws unless the reference may lead to a `target_type`: by the ends of the relationship types
/// that cover it, or else by its declared type.
void check_target(const Reference& reference, const types::Type& target_type);

/// Keeps both ends of a relationship true: an entity that gets a new parent leaves its old one.
class LinkWriter {
 public:
  LinkWriter(Editor& editor, bool is_import, types::IgnoredAttributes& ignored);

  /// Fetches in a few batches what write() needs for these values.
  void load(std::span<const LinkValue> values);
  void write(const LinkValue& value);
  /// Drops one active edge of the attribute, and its inverse.
  void disconnect(const graph::Record& holder, const types::Attribute& attribute,
                  const LinkedEdge& linked);
  /// After the last write() or disconnect(), and before the functions below.
  void finish();

  /// Whether the plan has changed any edge of the attribute, from either end.
  bool has_changed(const graph::Record& holder, const types::Attribute& attribute);
  /// The far ends that count as updated. It may repeat them.
  const std::vector<graph::VertexId>& neighbours() const { return neighbours_; }
  /// The entities that their owners have let go.
  const std::vector<graph::VertexId>& released() const { return released_; }
  /// Whether the plan has given the entity a new edge to an owner.
  bool is_adopted(const graph::VertexId& child) const;

 private:
  struct Wish;
  class Existing;

  struct Departure {
    const graph::Record* holder;
    const types::Attribute* attribute;
    LinkedEdge linked;
  };

  struct Needs {
    std::vector<graph::EdgeQuery> edges;
    // Single attributes of far ends, which may have to make room.
    std::vector<std::pair<const graph::Record*, const types::Attribute*>> singles;
    std::vector<Departure> departures;
    std::vector<Guid> edge_guids;
  };

  std::vector<Wish> wishes_of(const LinkValue& value) const;
  void add_needs(const LinkValue& value, Needs& needs);
  void load_departures(std::span<const Departure> departures);
  static std::vector<LinkedEdge> displaced(const LinkValue& value, std::span<const Wish> wishes,
                                           const Existing& existing);
  std::optional<LinkedEdge> resync(const graph::Record& holder, const Wish& wish);
  LinkedEdge fulfil(const LinkValue& value, const Wish& wish);
  graph::Edge new_edge(const graph::Record& holder, const types::Link& link,
                       const graph::Record& far);
  std::optional<LinkedEdge> former_edge(const graph::Record& holder, const Wish& wish);
  Bytes sent_attributes(const Wish& wish, Bytes stored, bool is_new);
  void import_details(const LinkedEdge& linked, const Wish& wish);
  void make_room(const graph::Record& far, const types::Attribute& attribute,
                 const graph::Record& newcomer);
  void note_connected(const graph::Record& holder, const types::Attribute& attribute,
                      const LinkedEdge& added);
  void add_inverse(const graph::Record& far, const types::Attribute& inverse,
                   const graph::Record& holder);
  const graph::Edge& add(const graph::Edge& edge);
  void drop(const graph::Edge& edge);
  void set_deleted(const graph::Edge& edge, bool deleted);
  std::optional<LinkedEdge> take_back(const graph::Record& holder, std::span<const Lane> lanes,
                                      const graph::Record& far, Bytes slot);
  void keep_order(const LinkValue& value, std::span<const LinkedEdge> sent);

  Editor& editor_;
  graph::Workspace& graph_;
  bool is_import_;
  types::ValueEncoder encoder_;
  std::vector<graph::VertexId> neighbours_;
  std::vector<graph::VertexId> released_;
  std::unordered_multimap<graph::VertexId, const graph::Edge*> adoptions_;
  // A later value may ask for a dropped edge again, so each keeps its former stamp until finish().
  std::unordered_set<const graph::Edge*> dropped_;
  std::unordered_set<const graph::Edge*> ever_dropped_;
  std::multimap<std::pair<graph::VertexId, graph::VertexId>, const graph::Edge*> dropped_by_ends_;
  std::vector<const graph::Edge*> added_;
  // Far ends that count as updated if their edge ends up changed.
  std::vector<std::pair<graph::VertexId, const graph::Edge*>> touched_;
};

}  // namespace metagraph::catalog
