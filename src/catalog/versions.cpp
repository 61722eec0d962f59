#include "metagraph/catalog/versions.h"

#include "metagraph/base/text.h"
#include "metagraph/catalog/provenance.h"
#include "metagraph/catalog/records.h"

namespace metagraph::catalog {
namespace {

using graph::Record;

// A document may start an entity at any version, so this wraps around.
std::int64_t after(std::int64_t version) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(version) + 1);
}

}  // namespace

void check_version(const Editor& editor, const Record& record,
                   std::optional<std::int64_t> expected) {
  if (!expected || *expected == record.version) return;
  throw version_conflict(record, *expected).within(describe(editor.type_of(record), record));
}

Error version_conflict(const Record& record, std::int64_t expected) {
  return {Code::VersionConflict, cat("it is at version ", record.version, ", not ", expected),
          "Read it again. metagraph.history() shows who changed it."};
}

void touch(Editor& editor, const Record& record) {
  Record touched = record;
  touched.updated = editor.stamp();
  if (!editor.graph().is_new(record.id)) touched.version = after(record.version);
  editor.graph().update(touched);
}

void count_versions(graph::Workspace& graph) {
  for (const auto& [stored, planned] : graph.changed_records()) {
    if (stored == nullptr || planned == nullptr || same_but_for_provenance(*stored, *planned)) {
      continue;
    }
    Record counted = *planned;
    counted.version = after(stored->version);
    graph.update(counted);
  }
}

}  // namespace metagraph::catalog
