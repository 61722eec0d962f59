// The edges that a value of a reference attribute asks for, and which of them there are already.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "metagraph/catalog/editor.h"
#include "metagraph/catalog/request.h"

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

/// Whether it is an array whose order counts, and so no set.
bool is_ordered(const types::Attribute& attribute);

/// One edge that a value asks for.
struct Wish {
  const Reference* reference;
  const graph::Record* far;
  const types::Link* link;
  bool link_is_named;  ///< Otherwise an edge of any of the attribute's links will do.
  Bytes slot;
  std::optional<bool> deleted;  ///< As the reference states it.
  std::optional<Guid> guid;     ///< In an import.

  Lane lane() const { return {link, link->direction}; }
};

/// In the order sent. Only an import wishes for deleted edges.
std::vector<Wish> wishes_of(Editor& editor, const LinkValue& value, bool is_import);

/// The active edges of a value's attribute, from which its wishes take theirs.
class ExistingEdges {
 public:
  ExistingEdges(Editor& editor, const LinkValue& value);

  /// An edge that meets the wish, and that no other has taken.
  std::optional<LinkedEdge> take(const Wish& wish);
  /// The edges that no wish has taken, and that do not stay beside the new ones.
  std::vector<LinkedEdge> displaced(std::span<const Wish> wishes) const;

 private:
  const LinkValue& value_;
  std::vector<LinkedEdge> edges_;
  std::vector<bool> taken_;
};

}  // namespace metagraph::catalog
