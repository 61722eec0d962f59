// What the sources that sync an entity last sent of it. docs/storage.md describes the same format.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "metagraph/base/arena.h"
#include "metagraph/graph/elements.h"

namespace metagraph::catalog {

/// An attribute's value, or one of its references.
struct Part {
  graph::Symbol attribute = graph::Symbol::None;  ///< None stands for the custom attributes.
  std::optional<graph::VertexId> target;

  auto operator<=>(const Part&) const = default;  // NOLINT(*-use-nullptr)
};

struct SentPart : Part {
  std::uint64_t hash = 0;    ///< Of a value.
  bool was_written = false;  ///< A sync stored that value, and did not find it there.
};

std::uint64_t hash_of_value(Bytes value);

/// A source, or a part of one.
struct Scope {
  std::string_view source;
  std::string_view name;  ///< Empty for the whole source.

  bool covers(const Scope& other) const {
    return source == other.source && (name.empty() || name == other.name);
  }
  bool operator==(const Scope&) const = default;
};

/// What one scope sent.
struct Claim {
  Scope scope;
  std::vector<SentPart> parts;  ///< In order.

  /// nullptr if it did not send that.
  const SentPart* find(const Part& part) const;
};

/// Its names point into the record.
struct Provenance {
  bool was_made = false;     ///< By a sync, so a sync may delete it.
  bool was_dropped = false;  ///< By a sync, so a sync may bring it back.
  std::vector<Claim> claims;

  /// Whether any scope sent it.
  bool has(const Part& part) const;
};

Provenance provenance_of(const graph::Record& record);
/// Without claims, the record keeps nothing of it.
void set_provenance(graph::Record& record, const Provenance& provenance, Arena& arena);
bool same_but_for_provenance(const graph::Record& a, const graph::Record& b);

/// What syncs note on an edge.
enum class EdgeNote : std::uint8_t {
  None,
  Made,       ///< By a sync, so a sync may remove it.
  Suspended,  ///< By someone else, and deleted by a sync with one of its ends.
};

EdgeNote note_on(const graph::Edge& edge);
void set_note(graph::Edge& edge, EdgeNote note, Arena& arena);

// Keys of the directory. They are hashes, so what they list must be checked against its record.

/// Of the active entities that a scope claims. That of a whole source starts those of its scopes.
std::string claim_key(const Scope& scope);
/// Of the entities that a source's syncs have deleted.
std::string dropped_key(std::string_view source);
std::vector<std::string> provenance_keys(const graph::Record& record);

}  // namespace metagraph::catalog
