// The directory: one row per entity, for the questions that hashed keys cannot answer.
// It holds nothing that cannot be rebuilt from the records.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "metagraph/catalog/indexing.h"
#include "metagraph/graph/workspace.h"
#include "metagraph/types/registry.h"

namespace metagraph::catalog {

struct DirectoryRow {
  graph::Symbol type = graph::Symbol::None;
  graph::VertexId vertex;
  bool deleted = false;
  std::optional<std::string_view> qualified_name;
  std::optional<std::string_view> name;
  std::optional<std::string_view> owner;
  std::vector<Word> words;  ///< In order.

  /// Whether `words` has them all, and not kTooManyWords.
  bool has_words() const { return !words.empty() && words.front().text != kTooManyWords; }
  bool operator==(const DirectoryRow&) const = default;
};

struct DirectoryChanges {
  std::vector<DirectoryRow> added;
  std::vector<DirectoryRow> replaced;
  std::vector<DirectoryRow> removed;
};

/// A test of a row's words that an index can answer.
struct WordQuery {
  enum class Kind : std::uint8_t { Word, Prefix, All, Any };

  Kind kind = Kind::Word;
  std::string text;
  std::vector<WordQuery> parts;  ///< Of All and Any, at least one.
  Grade least_grade = 0;         ///< Of a word or prefix.
  /// Also for its parts: only words count that are such a share of a name.
  Share least_share = Share::None;

  static WordQuery word(std::string_view text, Grade least = 0) {
    return {Kind::Word, std::string(text), {}, least};
  }
  static WordQuery prefix(std::string_view text, Grade least = 0) {
    return {Kind::Prefix, std::string(text), {}, least};
  }
  static WordQuery all(std::vector<WordQuery> parts) { return {Kind::All, {}, std::move(parts)}; }
  static WordQuery any(std::vector<WordQuery> parts) { return {Kind::Any, {}, std::move(parts)}; }
};

/// `words`, or the rows whose words are not listed.
inline WordQuery or_unlisted(WordQuery words) {
  return WordQuery::any({std::move(words), WordQuery::word(kTooManyWords)});
}

class Directory {
 public:
  /// Returns false to stop. It may use the session, and the row is valid only during the call.
  using RowVisitor = std::function<bool(const DirectoryRow&)>;

  /// Whether a scan gives whole rows, or just their types, vertices and states.
  enum class Columns : bool { Listing, All };

  virtual ~Directory() = default;

  /// Rows are identified by type and vertex.
  virtual void apply(const DirectoryChanges& changes) = 0;

  /// The first `limit` entities of exactly this type after `after`, deleted ones included.
  virtual std::vector<graph::VertexId> list(graph::Symbol type,
                                            std::optional<graph::VertexId> after,
                                            std::size_t limit) = 0;

  /// Visits the rows of exactly these types, by type and vertex, in bounded memory.
  virtual void scan_types(std::span<const graph::Symbol> types, Columns columns,
                          const RowVisitor& visit) = 0;

  /// Visits the rows that match, in bounded memory, in an order that only writes change. If very
  /// many words must all match, it may test just some of them.
  virtual void scan_matching(const WordQuery& query, const RowVisitor& visit) = 0;

  /// Visits a fixed sample of some ten thousand rows, and returns the share of all that those are.
  /// If that is 1, it has visited none.
  virtual double scan_sample(const RowVisitor& visit) = 0;

  /// The indexes of those of `rows` that it does not have exactly so.
  virtual std::vector<std::size_t> lacking(std::span<const DirectoryRow> rows) = 0;
};

DirectoryRow directory_row(const types::Type& type, const graph::Record& record, Arena& arena);

/// Whether an entity may have another row under `after`, the next version of its type in `types`.
bool rows_may_differ(const types::Type& before, const types::Type& after,
                     const types::Registry& types);

/// What keeps the directory in step with the workspace's records.
DirectoryChanges directory_changes(const graph::Workspace& graph, const types::Registry& types);

}  // namespace metagraph::catalog
