#include "metagraph/base/text.h"
#include "metagraph/catalog/verify.h"
#include "metagraph/graph/numbering.h"

namespace metagraph::catalog {
namespace {

void check_change(kcv::Store& store, const graph::Summary& summary,
                  const std::optional<graph::Mark>& mark) {
  Arena arena;
  const graph::LoggedChange change =
      graph::read_change(store, summary.id, graph::ChangeParts::All, arena);
  const graph::Standing standing = graph::read_standings(store, {&summary.id, 1})[0];
  if (std::ssize(change.events) != summary.events || standing.numbered != mark ||
      standing.pending == mark.has_value()) {
    throw_damaged(cat("change ", summary.id, " does not agree with its place in the feed"));
  }
}

void find_unlisted(kcv::Store& store, const FaultVisitor& report) {
  constexpr std::uint32_t kBatch = 1000;
  for (std::vector<kcv::ChangeId> ids{0};
       !(ids = graph::list_changes(store, ids.back(), kBatch)).empty();) {
    const std::vector<graph::Standing> standings = graph::read_standings(store, ids);
    for (std::size_t i = 0; i < ids.size(); ++i) {
      if (standings[i].pending || standings[i].numbered) continue;
      report({"log", cat("change ", ids[i], " is neither pending nor in the feed")});
    }
  }
}

}  // namespace

void verify_log(kcv::Store& store, const FaultVisitor& report) {
  const auto check = [&](const std::function<void()>& body) {
    if (const std::optional<std::string> damage = damage_in(body)) report({"log", *damage});
    return true;
  };
  check([&] {
    const graph::Bounds bounds = graph::read_bounds(store);
    graph::Position reached = bounds.dropped.position;
    const auto continue_at = [&](graph::Position position) {
      if (position != reached) report({"log", cat("the feed breaks after position ", reached)});
    };
    graph::scan_numbered(store, reached, [&](const graph::Summary& change, const graph::Mark& end) {
      continue_at(end.position - change.events);
      reached = end.position;
      return check([&] { check_change(store, change, end); });
    });
    continue_at(bounds.last.position);
  });
  check([&] { find_unlisted(store, report); });
  check([&] {
    graph::scan_pending(store, [&](const graph::Summary& change) {
      return check([&] { check_change(store, change, std::nullopt); });
    });
  });
}

}  // namespace metagraph::catalog
