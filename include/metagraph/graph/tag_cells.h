// Tags, and how they lie in cells. docs/storage.md describes the same format.
// Every decoder throws Code::DamagedData on bytes that no encoder wrote.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "metagraph/graph/elements.h"
#include "metagraph/kcv/store.h"

namespace metagraph::graph {

/// A classification type, and the entity that was given it directly.
struct TagId {
  Symbol type = Symbol::None;
  VertexId source;

  auto operator<=>(const TagId&) const = default;  // NOLINT(*-use-nullptr)
};

/// An entity that has a tag: its source, or one with a copy.
struct Holding {
  VertexId holder;
  TagId tag;

  static Holding direct(const TagId& tag) { return {tag.source, tag}; }
  bool is_direct() const { return holder == tag.source; }
  auto operator<=>(const Holding&) const = default;  // NOLINT(*-use-nullptr)
};

enum class SourceState : std::uint8_t { Active, Deleted, Purged };

/// What a source and all the copies share. It outlives a purged source for as long as any copy.
struct Tagging {
  TagId id;
  Guid source_guid;
  SourceState source_state = SourceState::Active;
  bool propagates = false;
  bool leaves_with_source = false;  ///< Atlas's removePropagationsOnEntityDelete.
  Stamp created;
  Stamp updated;
  Bytes periods;     ///< A value: an array of maps of strings.
  Bytes attributes;  ///< Fields.

  /// Only a tag that spreads has copies.
  bool spreads() const {
    return propagates && (source_state == SourceState::Active || !leaves_with_source);
  }
  /// Whether they are the same in all that a caller sets.
  bool says_the_same(const Tagging& other) const {
    return propagates == other.propagates && leaves_with_source == other.leaves_with_source &&
           periods == other.periods && attributes == other.attributes;
  }
};

// In the edgestore, under the holder. The source's cell has the tagging.

kcv::Address holding_address(const Holding& holding, Arena& arena);
/// The tags of one type, or else of all.
kcv::SliceQuery holdings_query(const VertexId& holder, Arena& arena, Symbol type = Symbol::None);
TagId decode_tag_column(Bytes column);

Bytes encode_tagging(const Tagging& tagging, Arena& arena);
Tagging decode_tagging(const TagId& id, Bytes value);

/// A copy says nothing, but is rewritten with its tagging, so that its holder's history has that.
Bytes new_copy();
Bytes rewritten_copy(Bytes value, Arena& arena);

// In the graphindex: a key for each type, and a column for each holding, by source.

kcv::Address listing_address(const Holding& holding, Arena& arena);
/// The holdings of one type: those of one source, or else all.
kcv::SliceQuery listings_query(Symbol type, std::optional<VertexId> source, Arena& arena);
/// The type that a key of the graphindex lists the holdings of, if any.
std::optional<Symbol> listed_tag_type(Bytes key);
Holding decode_listing(Symbol type, Bytes column);

// Among the extras of an edge, which a tag may not cross, or of a record, which it may not leave.

struct Block {
  Symbol type = Symbol::None;
  std::optional<VertexId> source;  ///< None means every source.

  bool stops(const TagId& tag) const {
    return type == tag.type && (!source || source == tag.source);
  }
  bool operator==(const Block&) const = default;
};

std::vector<Block> blocks_in(Bytes extras);
bool is_blocked(Bytes extras, const TagId& tag);
std::string with_blocks(Bytes extras, std::vector<Block> blocks);

}  // namespace metagraph::graph
