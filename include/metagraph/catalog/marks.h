// Reads the tags and the terms that entities have.
#pragma once

#include <functional>
#include <span>
#include <unordered_map>
#include <vector>

#include "metagraph/catalog/session.h"
#include "metagraph/graph/tag_cells.h"

namespace metagraph::catalog {

struct HeldTag {
  const graph::Tagging* tagging = nullptr;
  bool is_direct = false;
  bool is_shown =
      true;  ///< Otherwise the holder's type may not have it, and it only passes through.
};

struct AssignedTerm {
  graph::Edge edge;
  graph::Record term;
};

struct Marks {
  std::vector<HeldTag> tags;  ///< By name. Of one name, the direct one first, then by source.
  std::vector<AssignedTerm> terms;
};

/// What it returns lives as long as it does, and points into the arena.
class MarkReader {
 public:
  MarkReader(Session& session, Arena& arena) : session_(session), arena_(arena) {}

  enum class Terms : bool { Left, Read };
  /// Reads the store once, and up to twice more if there are copies or terms.
  void load(std::span<const graph::Record* const> records, Terms terms);
  /// Empty for an entity that was not loaded.
  const Marks& of(const graph::VertexId& id) const;

 private:
  void load_taggings(std::span<const graph::TagId> ids);

  Session& session_;
  Arena& arena_;
  std::unordered_map<graph::VertexId, Marks> marks_;
  std::map<graph::TagId, graph::Tagging> taggings_;
};

/// An entity, and the tags that it shows of one type. They are valid only during the call.
using TaggedVisitor = std::function<void(const graph::Record&, std::span<const HeldTag>)>;

/// Visits the tags of each record, by name.
void visit_shown_tags(Session& session, std::span<const graph::Record* const> records, Arena& arena,
                      const TaggedVisitor& visit);

/// Visits, by name, the tags of one entity in any state. Throws Code::EntityNotFound.
void visit_tags_of(Session& session, const Guid& guid, const TaggedVisitor& visit);

/// The next `limit` holdings of exactly this type. It advances `position`, which starts empty.
std::vector<graph::Holding> read_holdings(kcv::Store& store, graph::Symbol tag,
                                          std::string& position, std::uint32_t limit);

/// Visits every holding of exactly this type, a batch at a time.
void scan_holdings(kcv::Store& store, graph::Symbol tag,
                   const std::function<void(std::span<const graph::Holding>)>& visit);

}  // namespace metagraph::catalog
