#include "metagraph/pg/ddl_notes.h"

#include <utility>
#include <vector>

namespace metagraph::pg {
namespace {

struct Frame {
  const Node* command;
  TimestampTz statement;
  int nesting;  // Of subtransactions.
  DdlNotes notes;
};

// They outlive a commit, because commands that run CONCURRENTLY commit on their way.
std::vector<Frame>& frames() {
  static auto* const frames = new std::vector<Frame>;
  return *frames;
}

// A command that drops the triggers never reports its end.
void forget_earlier_statements() {
  const TimestampTz now = GetCurrentStatementStartTimestamp();
  std::erase_if(frames(), [&](const Frame& frame) { return frame.statement != now; });
}

void forget_aborted() {
  const int nesting = GetCurrentTransactionNestLevel();
  std::erase_if(frames(), [&](const Frame& frame) { return frame.nesting >= nesting; });
}

void note(DdlNotes& notes, ObjectAccessType access, DatabaseObject object) {
  // For these the server names the table, which has merely changed.
  if (object.catalog == InheritsRelationId ||
      (object.catalog == AttrDefaultRelationId && access != OAT_DROP)) {
    object = DatabaseObject::relation(object.id);
    access = OAT_POST_ALTER;
  }
  const auto [place, is_first] = notes.objects.try_emplace(object);
  ObjectNote& known = place->second;
  known.is_dropped = access == OAT_DROP;
  if (!is_first) return;
  known.is_new = access == OAT_POST_CREATE;
  if (known.is_new) return;
  // The server's caches show the change only from the next command counter on.
  known.name = name_of(object);
  known.relation = relation_of(object);
}

object_access_hook_type next_hook = nullptr;

void on_access(ObjectAccessType access, Oid catalog, Oid id, int column, void* argument) {
  if (next_hook != nullptr) next_hook(access, catalog, id, column, argument);
  if (frames().empty()) return;
  if (access != OAT_POST_CREATE && access != OAT_POST_ALTER && access != OAT_DROP) return;
  forget_earlier_statements();
  if (frames().empty()) return;
  at_border([&] { note(frames().back().notes, access, {catalog, id, column}); });
}

void start_watching() {
  static bool is_watching = false;
  if (is_watching) return;
  frames();  // So that the callbacks never allocate.
  guarded([] {
    RegisterXactCallback(
        [](XactEvent event, void*) {
          if (event == XACT_EVENT_ABORT) frames().clear();
        },
        nullptr);
    RegisterSubXactCallback(
        [](SubXactEvent event, SubTransactionId, SubTransactionId, void*) {
          if (event == SUBXACT_EVENT_ABORT_SUB) forget_aborted();
        },
        nullptr);
  });
  next_hook = std::exchange(object_access_hook, on_access);
  is_watching = true;
}

// A materialized view keeps its query, and a temporary table has no entity.
Query* query_to_keep(const Node* command) {
  if (!IsA(command, CreateTableAsStmt)) return nullptr;
  const auto& creation = *reinterpret_cast<const CreateTableAsStmt*>(command);
  if (creation.objtype != OBJECT_TABLE ||
      creation.into->rel->relpersistence == RELPERSISTENCE_TEMP) {
    return nullptr;
  }
  return guarded([&] {
    MemoryContext current = MemoryContextSwitchTo(GetMemoryChunkContext(creation.query));
    void* copy = copyObjectImpl(creation.query);
    MemoryContextSwitchTo(current);
    return static_cast<Query*>(copy);
  });
}

}  // namespace

void begin_notes(const Node* command) {
  start_watching();
  forget_earlier_statements();
  frames().push_back({command,
                      GetCurrentStatementStartTimestamp(),
                      GetCurrentTransactionNestLevel(),
                      {.query = query_to_keep(command)}});
}

std::optional<DdlNotes> end_notes(const Node* command) {
  std::vector<Frame>& all = frames();
  const auto found = std::find_if(all.rbegin(), all.rend(),
                                  [&](const Frame& frame) { return frame.command == command; });
  if (found == all.rend()) return std::nullopt;
  DdlNotes notes = std::move(found->notes);
  all.erase(std::prev(found.base()), all.end());
  return notes;
}

}  // namespace metagraph::pg
