#include "metagraph/catalog/glossary_deletion.h"

#include <unordered_set>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/glossary_editor.h"
#include "metagraph/catalog/records.h"

namespace metagraph::catalog {

using graph::Record;

GlossaryDeletion::GlossaryDeletion(Editor& editor, std::span<const Record* const> victims)
    : editor_(editor) {
  std::vector<const Record*> doomed_items;
  for (const Record* victim : victims) {
    if (kind_of(editor.types(), editor.type_of(*victim))) doomed_items.push_back(victim);
  }
  if (doomed_items.empty()) return;

  const std::unordered_set<const Record*> doomed(victims.begin(), victims.end());
  GlossaryEditor items(editor);
  items.load(doomed_items, std::array{field::kAssigned, field::kChildren});
  for (const Record* item : doomed_items) {
    checkpoint();
    std::vector<Related> assigned = items.linked(*item, field::kAssigned);
    std::erase_if(assigned, [&](const Related& each) { return doomed.contains(each.far); });
    if (!assigned.empty()) {
      for (const Related& each : assigned) editor.graph().require_shown(each.far->id);
      const Record& first = *assigned[0].far;
      throw Error(
          Code::TermHasAssignments,
          cat(items.describe(*item), " is assigned to ", describe(editor.type_of(first), first),
              assigned.size() > 1 ? cat(" and ", assigned.size() - 1, " more") : ""),
          "Take it off with metagraph.unassign_term() before deleting it.");
    }
    for (const Related& child : items.linked(*item, field::kChildren)) {
      if (!doomed.contains(child.far)) orphans_.push_back(child.far);
    }
  }
}

void GlossaryDeletion::finish() {
  if (!orphans_.empty()) GlossaryEditor(editor_).requalify(orphans_);
}

}  // namespace metagraph::catalog
