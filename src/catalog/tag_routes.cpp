#include "metagraph/catalog/tag_routes.h"

#include <algorithm>
#include <map>

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/flows.h"
#include "metagraph/catalog/marks.h"
#include "metagraph/catalog/plan_privileges.h"
#include "metagraph/catalog/screen.h"
#include "metagraph/catalog/screened_store.h"

namespace metagraph::catalog {
namespace {

using graph::Holding;
using graph::SourceState;
using graph::TagId;
using graph::VertexId;

constexpr std::size_t kCopiesPerBatch = 10'000;

// How a walk first came to a holding.
struct Arrival {
  VertexId from;
  Guid edge;
};

using Arrivals = std::pmr::map<Holding, Arrival>;

// Goes breadth first. A walk upstream meets only holders, and ends at the tag's source.
Arrivals walk(Editor& editor, std::vector<Holding> frontier, Way way) {
  Flows flows(editor);
  Arrivals arrivals(&editor.arena());
  for (const Holding& start : frontier) arrivals[start] = {start.holder};
  while (!frontier.empty()) {
    if (way == Way::Up) {
      std::erase_if(frontier, [&](const Holding& each) {
        return arrivals.contains(Holding::direct(each.tag));
      });
    }
    std::vector<Holding> next;
    for (const auto& [start, far, edge] :
         way == Way::Up ? flows.up(frontier) : flows.down(frontier)) {
      checkpoint();
      if (arrivals.try_emplace(far, Arrival{frontier[start].holder, edge}).second)
        next.push_back(far);
    }
    frontier = std::move(next);
  }
  return arrivals;
}

std::vector<Holding> stranded_copies(Editor& editor, std::span<const TagId> tags) {
  std::vector<Holding> sources(tags.size());
  std::ranges::transform(tags, sources.begin(), Holding::direct);
  editor.tags().load(sources);
  editor.tags().load_copies(tags);
  std::erase_if(sources, [&](const Holding& source) {
    const std::optional<graph::Tagging> tagging = editor.tags().tagging(source.tag);
    return !tagging || tagging->source_state == SourceState::Purged;
  });
  const Arrivals reached = walk(editor, sources, Way::Down);
  std::vector<Holding> stranded;
  for (const TagId& tag : tags) {
    std::ranges::copy_if(editor.tags().copies_of(tag), std::back_inserter(stranded),
                         [&](const Holding& copy) { return !reached.contains(copy); });
  }
  return stranded;
}

// What is hidden on a route becomes an anonymous step.
void screen_route(Session& session, Screen& screen, TagRoute& route, Arena& arena) {
  if (route.source && !screen.sees(route.source->id)) route.source.reset();
  for (std::size_t i = 0; i < route.edges.size(); ++i) {
    if (screen.sees(route.entities[i].id) && screen.sees(route.entities[i + 1].id)) continue;
    route.edges[i] = screen.pseudonym(route.edges[i]);
  }
  for (graph::Record& step : route.entities) {
    if (!screen.sees(step.id)) step = anonymous(step, session.types(), screen, arena);
  }
}

void settle(Session& session, std::span<const TagId> tags, Stranded action,
            const StrandedVisitor& visit) {
  for (;;) {
    Arena arena;
    Editor editor(session, arena);
    std::vector<Holding> stranded = stranded_copies(editor, tags);
    Screen* screen = hiding_screen(session);
    std::erase_if(stranded, [&](const Holding& copy) {
      return screen != nullptr && !screen->sees_tag(copy.holder, copy.tag.type);
    });
    std::map<TagId, graph::Tagging> taggings;
    std::vector<VertexId> holders;
    for (const Holding& copy : stranded) {
      const graph::Tagging tagging = editor.tags().tagging(copy.tag).value();
      taggings.try_emplace(copy.tag, screen != nullptr ? screen->shown(tagging) : tagging);
      holders.push_back(copy.holder);
    }
    editor.bystanders().load(holders);
    if (action == Stranded::Removed) {
      // A new route to one of these ends in a lock on it, so the others need none.
      editor.tags().load(stranded);
      for (const Holding& copy : stranded) {
        // Nothing else in the plan would show that the caller took the copy off.
        require_on_tag(editor, Privilege::TagRemove, copy.holder, editor.types().at(copy.tag.type));
        editor.tags().remove(copy);
      }
      if (!editor.commit(graph::Origin::Entities)) continue;
    }
    for (const Holding& copy : stranded) {
      const graph::Record holder = editor.bystanders().record(copy.holder);
      if (may_have_tag(editor.type_of(holder), editor.types().at(copy.tag.type))) {
        visit(holder, taggings.at(copy.tag));
      }
    }
    return;
  }
}

}  // namespace

std::vector<TagRoute> explain_tags(Session& session, const Guid& guid, const types::Type* type,
                                   Arena& arena) {
  Editor editor(session.unscreened(), arena);
  const graph::Record& holder = editor.require(guid);
  MarkReader marks(session, arena);
  marks.load(std::array{&holder}, MarkReader::Terms::Left);
  std::vector<TagRoute> routes;
  std::vector<Holding> holdings;
  for (const HeldTag& tag : marks.of(holder.id).tags) {
    if (!tag.is_shown || (type != nullptr && !editor.types().at(tag.tagging->id.type).is_a(*type)))
      continue;
    routes.push_back({*tag.tagging});
    if (tag.tagging->source_state != SourceState::Purged)
      holdings.push_back({holder.id, tag.tagging->id});
  }

  const Arrivals arrivals = walk(editor, holdings, Way::Up);
  for (TagRoute& route : routes) {
    if (route.tagging.source_state == SourceState::Purged) continue;
    Holding at = Holding::direct(route.tagging.id);
    route.source = editor.bystanders().record(at.holder);
    while (arrivals.contains(at)) {
      checkpoint();
      route.entities.push_back(editor.bystanders().record(at.holder));
      if (at.holder == holder.id) break;
      route.edges.push_back(arrivals.at(at).edge);
      at.holder = arrivals.at(at).from;
    }
    if (Screen* screen = hiding_screen(session)) screen_route(session, *screen, route, arena);
  }
  return routes;
}

void find_stranded(Session& shown, Stranded action, const StrandedVisitor& visit) {
  Session& session = shown.unscreened();  // A route may lead through what is hidden.
  for (const types::Type& type : session.types().all()) {
    if (type.def.category != types::Category::Classification) continue;
    std::vector<TagId> tags;
    std::optional<TagId> last;
    std::size_t copies = 0;
    scan_holdings(session.store(), type.symbol, [&](std::span<const Holding> holdings) {
      for (const Holding& holding : holdings) {
        if (holding.is_direct()) continue;
        if (std::exchange(last, holding.tag) != holding.tag) tags.push_back(holding.tag);
        ++copies;
      }
      if (copies < kCopiesPerBatch) return;
      settle(session, std::exchange(tags, {}), action, visit);
      copies = 0;
    });
    settle(session, tags, action, visit);
  }
}

}  // namespace metagraph::catalog
