// Makes the edges of reference attributes match what was sent.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "metagraph/catalog/link_ledger.h"
#include "metagraph/catalog/link_wishes.h"
#include "metagraph/types/value_encoder.h"

namespace metagraph::catalog {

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
  void finish() { ledger_.finish(); }

  /// Whether the plan has changed any edge of the attribute, from either end.
  bool has_changed(const graph::Record& holder, const types::Attribute& attribute);
  const LinkLedger& ledger() const { return ledger_; }

 private:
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

  void add_needs(const LinkValue& value, Needs& needs);
  void load_departures(std::span<const Departure> departures);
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
  void keep_order(const LinkValue& value, std::span<const LinkedEdge> sent);

  Editor& editor_;
  graph::Workspace& graph_;
  bool is_import_;
  types::ValueEncoder encoder_;
  LinkLedger ledger_{editor_};
};

}  // namespace metagraph::catalog
