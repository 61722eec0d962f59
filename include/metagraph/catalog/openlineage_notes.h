// What OpenLineage events have said, and when.
//
// Events are merged into notes, in which the latest word on each topic counts, and the graph is
// made from the notes. So the order of events makes no difference. Notes are cells of
// system_properties, and not attributes, so that a new time is no new version of an entity.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <ranges>
#include <span>

#include "metagraph/base/json.h"
#include "metagraph/catalog/editor.h"

namespace metagraph::catalog::openlineage {

/// An event's microsecond has three steps: what it says, the end of a name, and what follows that.
enum class Step : std::uint8_t { Said, Ended, Moved };
using Tick = std::int64_t;
constexpr Tick tick_of(std::int64_t time, Step step) { return 4 * time + static_cast<int>(step); }
/// Before every event.
constexpr Tick kLongAgo = -(Tick{1} << 60U);

struct Moment {
  Tick at = 0;
  Tick origin = at;  ///< Earlier, if it was said of a former name.

  auto operator<=>(const Moment&) const = default;  // NOLINT(*-use-nullptr)
};

struct Fact {
  Moment when;
  Bytes value;

  auto operator<=>(const Fact&) const = default;  // NOLINT(*-use-nullptr)
};

/// The numbers are stored. Each comment gives the key, and after a colon the value.
enum class Topic : std::uint8_t {
  // These end with a dataset's name, or move with it.
  Seen = 1,
  Facet = 2,          ///< Its name: Facet::text.
  SchemaWritten = 3,  ///< The latest schema that is known to be whole.
  SchemaDeleted = 4,
  FieldWritten = 5,  ///< The path: Field::encoded().
  FieldRead = 6,     ///< The same.
  FieldNamed = 7,    ///< The path, which column lineage has.
  Entity = 8,        ///< A guid. Its moment is when the entity got the name.
  Dropped = 9,  ///< The ordered tick. Until it is settled, it chases what a later rename has moved.

  // These stay with the name.
  Ending = 16,     ///< The ordered tick: the next name, or nothing for a drop.
  SymlinkOf = 17,  ///< Nothing: the dataset that it is another name of.
  Symlink = 18,    ///< A name that was once another name of this one.
  Applied = 19,    ///< A word: the hash of what the graph was last made from.
  Table = 20,      ///< Nothing: the guid of the pg_relation that it was when last seen.
  Awaited = 21,    ///< A job that uses it, while it has no entity.
  FormerTable =
      22,       ///< The guid of a pg_relation that it was, and that lives on under another name.
  Merged = 23,  ///< The guid of an entity that was merged into its own.
  Gone = 24,    ///< The guid of an entity that was deleted with its facts.

  // Of a job, beside Facet and Applied.
  Input = 32,          ///< A dataset's name.
  Output = 33,         ///< The same.
  ColumnLineage = 34,  ///< An output's name: encode_dependencies().
  Run = 35,            ///< The hash of its id: see openlineage_runs.cpp.
  Adopted = 36,        ///< Its entity is older than its notes.
  BoundTable = 37,     ///< A dataset's name: see openlineage_bindings.cpp.
  BoundColumn = 38,    ///< A hash of where column lineage names it: the column's vertex.
  Process = 39,        ///< A hash of an output's name and a column's: the vertex of its process.

  // Of a job's latest run, beside Facet.
  RunField = 48,     ///< Its name: its text.
  InputFacet = 49,   ///< The dataset's sized name and the facet's: Facet::text.
  OutputFacet = 50,  ///< The same.
};

/// The bytes that it is given must live in the arena.
struct Note {
  using Key = std::pair<Topic, Bytes>;

  /// Keeps `fact` unless it has a later one. The greater value settles a tie.
  void offer(Topic topic, Bytes key, const Fact& fact);
  /// nullptr if there is none.
  const Fact* find(Topic topic, Bytes key = {}) const;
  /// In order of their keys.
  auto about(Topic topic) const {
    return std::ranges::subrange(facts.lower_bound({topic, {}}), facts.lower_bound(past(topic)));
  }
  /// Keeps a hash under Topic::Applied, and tells whether it is new.
  bool note_applied(Bytes key, Bytes hash);
  void forget(Topic topic) {
    facts.erase(facts.lower_bound({topic, {}}), facts.lower_bound(past(topic)));
  }

  std::pmr::map<Key, Fact> facts;

 private:
  static Key past(Topic topic) { return {Topic(static_cast<int>(topic) + 1), {}}; }
};

/// The letters are stored.
enum class Subject : char { Dataset = 'd', Job = 'j', Run = 'r' };
using NoteName = std::pair<Subject, std::string_view>;

/// The notes as a plan sees them. It reads each once, and writes nothing outside write().
class Notebook {
 public:
  Notebook(Session& session, Arena& arena);

  Arena& arena() const { return arena_; }
  /// Fetches in one batch what note() would fetch one by one.
  void load(std::span<const NoteName> names);
  /// It stays where it is, and is empty if nothing is known.
  Note& note(Subject subject, std::string_view qualified_name);

  /// Makes plans with `plan(editor, notebook)` until one commits, with its notes, as one write.
  static void write(Session& session, Arena& arena,
                    const std::function<void(Editor&, Notebook&)>& plan);

 private:
  struct Page {
    Bytes key;
    kcv::Slice stored;
    Note note;
  };
  struct Changes;

  Changes changes() const;
  bool write_around(const Changes& changes, const std::function<bool()>& steps);

  Session& session_;
  Arena& arena_;
  kcv::ReadSet reads_;
  std::pmr::map<NoteName, Page> pages_{&arena_};
};

/// An object with the note's facets that are not deleted.
json::Value facets_json(const Note& note, Arena& arena);

/// Appends the keys and values of a topic without their times, to be hashed.
void put_values(std::string& out, const Note& note, Topic topic);

/// Sixteen bytes that stand for `bytes`.
Bytes fingerprint(Bytes bytes, Arena& arena);

}  // namespace metagraph::catalog::openlineage
