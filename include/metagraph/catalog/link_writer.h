// Makes the edges of reference attributes match what was sent.
#pragma once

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
};

/// The link of `attribute` that a reference to a `target_type` would use. Throws if none fits.
const types::Link& choose_link(const types::Attribute& attribute, const Reference& reference,
                               const types::Type& target_type);

/// Keeps both ends of a relationship true: an entity that gets a new parent leaves its old one.
class LinkWriter {
 public:
  LinkWriter(Editor& editor, bool is_import, types::IgnoredAttributes& ignored);

  /// Fetches in a few batches what write() needs for these values.
  void load(std::span<const LinkValue> values);
  void write(const LinkValue& value);

  /// Whether the plan has changed any edge of the attribute, from either end.
  bool has_changed(const graph::Record& holder, const types::Attribute& attribute);
  /// The far ends that count as updated. It may repeat them.
  const std::vector<graph::VertexId>& neighbours() const { return neighbours_; }
  /// The entities that their owners have let go and that no other has taken.
  std::vector<graph::VertexId> orphans() const;

 private:
  struct Wish;
  class Existing;

  struct Needs {
    std::vector<graph::EdgeQuery> edges;
    std::vector<graph::EdgeQuery> singles;  // Those whose far ends may have to make room.
    std::vector<graph::VertexId> records;
    std::vector<Guid> edge_guids;
  };

  std::vector<Wish> wishes_of(const LinkValue& value) const;
  void add_needs(const LinkValue& value, Needs& needs);
  LinkedEdge fulfil(const LinkValue& value, const Wish& wish);
  graph::Edge new_edge(const graph::Record& holder, const types::Link& link,
                       const graph::Record& far);
  const graph::Edge* former_edge(const graph::Record& holder, const Wish& wish);
  Bytes sent_attributes(const Wish& wish, Bytes stored, bool is_new);
  void import_details(const graph::Edge& edge, const Wish& wish);
  void make_room(const graph::Record& far, const types::Attribute& attribute,
                 const graph::Record& newcomer);
  void note_connected(const graph::Record& holder, const types::Attribute& attribute,
                      const LinkedEdge& added);
  void add_inverse(const graph::Record& far, const types::Attribute& inverse,
                   const graph::Record& holder);
  void disconnect(const graph::Record& holder, const types::Attribute& attribute,
                  const LinkedEdge& linked);
  void drop(const graph::Edge& edge);
  void keep_order(const LinkValue& value, std::span<const LinkedEdge> sent);

  Editor& editor_;
  graph::Workspace& graph_;
  bool is_import_;
  types::ValueEncoder encoder_;
  std::vector<graph::VertexId> neighbours_;
  std::vector<graph::VertexId> released_;
  std::unordered_multimap<graph::VertexId, const graph::Edge*> adoptions_;
  std::unordered_set<const graph::Edge*> dropped_;
};

}  // namespace metagraph::catalog
