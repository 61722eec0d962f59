#include "metagraph/catalog/verify_tags.h"

#include <algorithm>

#include "metagraph/base/text.h"
#include "metagraph/catalog/flows.h"
#include "metagraph/catalog/marks.h"

namespace metagraph::catalog {
namespace {

using graph::Holding;

void check_batch(Session& session, std::span<const Holding> listed, const FaultVisitor& report) {
  Arena arena;
  Editor editor(session, arena);
  graph::TagSheet& tags = editor.tags();
  std::vector<Holding> holdings(listed.size());
  std::ranges::transform(listed, holdings.begin(),
                         [](const Holding& each) { return Holding::direct(each.tag); });
  tags.load(holdings);
  // The copies from a source that is gone may have been removed one by one.
  holdings.clear();
  std::ranges::copy_if(listed, std::back_inserter(holdings), [&](const Holding& each) {
    const std::optional<graph::Tagging> tagging = tags.tagging(each.tag);
    return tagging && tagging->spreads() && tagging->source_state == graph::SourceState::Active;
  });
  std::vector<Holding> ends;
  for (const Crossing& crossing : Flows(editor).down(holdings)) ends.push_back(crossing.far);
  tags.load(ends);
  for (const Holding& end : ends) {
    if (tags.has(end)) continue;
    report({"tag",
            cat("the tag ", session.types().symbols().name(end.tag.type),
                " has not come along an edge to the entity"),
            end.holder});
  }
}

}  // namespace

void verify_propagation(Session& session, const FaultVisitor& report) {
  for (const types::Type& type : session.types().all()) {
    if (type.def.category != types::Category::Classification) continue;
    // Cells that cannot be read, or are missing, have been reported already.
    damage_in([&] {
      scan_holdings(session.store(), type.symbol,
                    [&](std::span<const Holding> listed) { check_batch(session, listed, report); });
    });
  }
}

}  // namespace metagraph::catalog
