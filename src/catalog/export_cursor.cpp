#include "metagraph/catalog/export_cursor.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/entity_cursor.h"
#include "metagraph/catalog/export_types.h"
#include "metagraph/catalog/history.h"
#include "metagraph/graph/reader.h"

namespace metagraph::catalog {
namespace {

using graph::Record;
using graph::VertexId;

// Each may be a wide table.
constexpr std::size_t kRootsPerBatch = 32;

// A set has the order in which its members came, which differs between two copies of a catalog.
void sort_sets(Entity& entity) {
  for (LinkContent& content : entity.links) {
    const types::Attribute& attribute = *content.attribute;
    if (attribute.def->cardinality != types::Cardinality::Set || attribute.links.front().owned) {
      continue;
    }
    std::ranges::sort(content.related, {}, [](const Related& related) {
      return std::pair(related.far->guid, related.linked.edge->guid);
    });
  }
}

std::vector<Entity> read_sorted(Session& session, std::span<const Record* const> records,
                                Arena& arena) {
  std::vector<Entity> entities = read_linked(session, records, {.is_export = true}, arena);
  for (Entity& entity : entities) sort_sets(entity);
  return entities;
}

// Tags and removed edges do not move an update time, and an import brings its own.
bool may_leave_no_stamp(const graph::Event& event, graph::Origin origin) {
  switch (event.action) {
    case graph::Action::RelationshipUpdated:
    case graph::Action::RelationshipDeleted:
    case graph::Action::TermRemoved:
    case graph::Action::TagAdded:
    case graph::Action::TagUpdated:
    case graph::Action::TagRemoved:
      return true;
    default:
      return origin == graph::Origin::Import && event.is_about_entity();
  }
}

Entities document_of(Entity entity) {
  Entities document;
  document.requested.push_back(std::move(entity));
  return document;
}

}  // namespace

ExportCursor::ExportCursor(Session& session, const ExportRequest& request)
    : changed_since_(request.changed_since) {
  if (changed_since_ > 0) note_unstamped(session);
  if (request.items) {
    select(session, request);
    return;
  }
  for (const graph::Symbol type : export_order(session.types())) {
    if (!(request.skips_lineage && session.types().at(type).is_process)) unlisted_.push_back(type);
  }
}

void ExportCursor::note_unstamped(Session& session) {
  kcv::Store& store = session.store();
  const graph::Time since = std::min(changed_since_, INT64_MAX / 1000) * 1000;
  scan_changes(store, since, [&](const graph::Summary& summary, const auto&) {
    Arena arena;
    const graph::LoggedChange change =
        graph::read_change(store, summary.id, graph::ChangeParts::Events, arena);
    for (const graph::Event& event : change.events) {
      checkpoint();
      if (may_leave_no_stamp(event, change.origin)) unstamped_.add(event.vertex);
    }
  });
}

void ExportCursor::select(Session& session, const ExportRequest& request) {
  Arena arena;
  std::pmr::vector<Selected> starts(&arena);
  for (std::size_t i = 0; i < request.items->size(); ++i) {
    const auto found = find_starts(session, (*request.items)[i], request.match, arena);
    if (found.empty()) unmatched_items_.push_back(i);
    starts.insert(starts.end(), found.begin(), found.end());
  }
  std::pmr::vector<Selected> selected = select_from(session, starts, request, arena);
  std::vector<std::size_t> ranks;
  for (std::size_t rank = 0; const graph::Symbol type : export_order(session.types())) {
    ranks.resize(std::max(ranks.size(), static_cast<std::size_t>(type) + 1));
    ranks[static_cast<std::size_t>(type)] = rank++;
  }
  std::ranges::sort(selected, {}, [&](const Selected& each) {
    return std::pair(ranks[static_cast<std::size_t>(each.type)], each.vertex);
  });
  selected_.assign(selected.begin(), selected.end());
}

std::vector<VertexId> ExportCursor::take_roots(Session& session) {
  std::vector<VertexId> roots;
  while (roots.size() < kRootsPerBatch && !done()) {
    checkpoint();
    if (!waiting_.empty()) {
      if (taken_.add(waiting_.front()).second) roots.push_back(waiting_.front());
      waiting_.pop_front();
      continue;
    }
    if (!roots.empty()) break;  // They may own some of the next.
    wait_for_next_type(session);
  }
  return roots;
}

void ExportCursor::wait_for_next_type(Session& session) {
  if (!selected_.empty()) {
    for (const graph::Symbol type = selected_.front().type;
         !selected_.empty() && selected_.front().type == type; selected_.pop_front()) {
      waiting_.push_back(selected_.front().vertex);
    }
    return;
  }
  const std::vector<VertexId> ids =
      session.directory().list(unlisted_.front(), listed_to_, kLargestBatch);
  waiting_.assign(ids.begin(), ids.end());
  listed_to_ = ids.size() < kLargestBatch ? std::nullopt : std::optional(ids.back());
  if (!listed_to_) unlisted_.pop_front();
}

void ExportCursor::add_owned(Session& session, std::vector<Entities>& documents, Arena& arena) {
  std::vector<std::size_t> level_starts(documents.size());
  for (bool is_first = true;; is_first = false) {
    std::vector<const Record*> children;
    std::vector<std::size_t> homes;
    for (std::size_t i = 0; i < documents.size(); ++i) {
      const std::vector<Entity>& owned = documents[i].owned;
      const std::span<const Entity> owners =
          is_first ? documents[i].requested : std::span(owned).subspan(level_starts[i]);
      std::size_t size = level_starts[i] = owned.size();
      for (const Record* child : records_owned_by(session, owners, arena)) {
        // A glossary comes with one term that is assigned, and must not bring all the others.
        if (session.types().at(child->type).internal) continue;
        if (size == kMostOwnedPerDocument) {
          waiting_.push_back(child->id);
        } else if (taken_.add(child->id).second) {
          children.push_back(child);
          homes.push_back(i);
          ++size;
        }
      }
    }
    if (children.empty()) return;
    std::vector<Entity> level = read_sorted(session, children, arena);
    for (std::size_t i = 0; i < level.size(); ++i) {
      documents[homes[i]].owned.push_back(std::move(level[i]));
    }
  }
}

std::vector<Entities> ExportCursor::changed_among(std::vector<Entities> documents) const {
  const auto has_changed = [&](const Entity& entity) {
    return entity.updated.at >= changed_since_ || unstamped_.find(entity.record->id);
  };
  std::vector<Entities> changed;
  for (Entities& document : documents) {
    if (has_changed(document.requested.front())) {
      changed.push_back(std::move(document));
      continue;
    }
    for (Entity& child : document.owned) {
      if (has_changed(child)) changed.push_back(document_of(std::move(child)));
    }
  }
  return changed;
}

std::vector<Entities> ExportCursor::next(Session& session, Arena& arena) {
  std::vector<const Record*> roots;
  for (const Record& record : graph::Reader(session.store(), arena).records(take_roots(session))) {
    roots.push_back(&record);
  }
  std::vector<Entities> documents;
  for (Entity& root : read_sorted(session, roots, arena)) {
    documents.push_back(document_of(std::move(root)));
  }
  add_owned(session, documents, arena);
  if (changed_since_ > 0) documents = changed_among(std::move(documents));
  for (const Entities& document : documents) {
    ++counts_[document.requested.front().record->type];
    for (const Entity& child : document.owned) ++counts_[child.record->type];
  }
  return documents;
}

}  // namespace metagraph::catalog
