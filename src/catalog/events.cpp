#include "metagraph/catalog/events.h"

#include <algorithm>
#include <array>

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/records.h"
#include "metagraph/graph/cells.h"
#include "metagraph/graph/values.h"

namespace metagraph::catalog {
namespace {

namespace extra = graph::extra;
using graph::Action;
using graph::Record;

constexpr std::array<std::string_view, static_cast<std::size_t>(graph::kLastAction) + 1> kNames{
    "ENTITY_CREATE",       "ENTITY_UPDATE",       "ENTITY_DELETE",
    "ENTITY_PURGE",        "ENTITY_UPDATE",       "CUSTOM_ATTRIBUTE_UPDATE",
    "LABEL_ADD",           "LABEL_DELETE",        "BUSINESS_ATTRIBUTE_UPDATE",
    "RELATIONSHIP_CREATE", "RELATIONSHIP_UPDATE", "RELATIONSHIP_DELETE",
    "TYPE_DEF_CREATE",     "TYPE_DEF_UPDATE",     "TYPE_DEF_DELETE",
    "KCV_MUTATE"};

Bytes extra_of(const Record* record, graph::Symbol field) {
  return record == nullptr ? Bytes() : graph::find_field(record->extras, field);
}

bool has_label_beyond(const Record* these, const Record* others) {
  const std::vector<Bytes> known = graph::StoredValue(extra_of(others, extra::kLabels)).elements();
  return std::ranges::any_of(graph::StoredValue(extra_of(these, extra::kLabels)).elements(),
                             [&](Bytes label) { return std::ranges::count(known, label) == 0; });
}

bool differs_only_in_custom_attributes(const Record& before, const Record& after) {
  const Bytes custom = extra_of(&after, extra::kCustomAttributes);
  if (custom == extra_of(&before, extra::kCustomAttributes)) return false;
  const std::string extras = graph::with_field(before.extras, extra::kCustomAttributes, custom);
  Record patched = before;
  patched.extras = extras;
  patched.updated = after.updated;
  return patched == after;
}

Action main_action(const graph::Touch& touch) {
  const auto& [id, before, after, relinked] = touch;
  if (before == nullptr) return Action::Created;
  if (after == nullptr) return before->deleted ? Action::Purged : Action::Deleted;
  if (after->deleted && !before->deleted) return Action::Deleted;
  return !relinked && differs_only_in_custom_attributes(*before, *after)
             ? Action::CustomAttributesUpdated
             : Action::Updated;
}

template <typename Add>
void add_actions(const graph::Touch& touch, Add add) {
  const auto& [id, before, after, relinked] = touch;
  add(main_action(touch));
  if (after == nullptr) return;
  if (before == nullptr && after->deleted) add(Action::Deleted);
  if (extra_of(before, extra::kLabels) != extra_of(after, extra::kLabels)) {
    if (has_label_beyond(before, after)) add(Action::LabelsDeleted);
    if (has_label_beyond(after, before)) add(Action::LabelsAdded);
  }
  if (extra_of(before, extra::kBusinessAttributes) != extra_of(after, extra::kBusinessAttributes)) {
    add(Action::BusinessAttributesUpdated);
  }
}

}  // namespace

std::vector<graph::Event> events_of(std::span<const graph::Touch> touches, Action link_action,
                                    const types::Registry& types, kcv::ReadSet& neighbours) {
  std::vector<kcv::SliceQuery> unread;
  for (const graph::Touch& touch : touches) {
    if (touch.before == nullptr && touch.after == nullptr) {
      unread.push_back(graph::record_query(touch.vertex));
    }
  }
  const std::vector<kcv::Slice> slices = neighbours.read(kcv::StoreId::Edges, unread);
  auto next = slices.begin();
  const auto next_unread = [&](const graph::VertexId& id) {
    if (next->empty()) graph::throw_missing_record(id);
    return graph::decode_record(id, (*next++)[0].value);
  };

  std::vector<graph::Event> events;
  events.reserve(touches.size());
  const auto add_for = [&](const Record& record, Action action) {
    events.push_back({action, record.id, record.guid, record.type,
                      record.deleted || action == Action::Deleted,
                      qualified_name(types.at(record.type), record)});
  };
  for (const graph::Touch& touch : touches) {
    checkpoint();
    const Record record = touch.after != nullptr    ? *touch.after
                          : touch.before != nullptr ? *touch.before
                                                    : next_unread(touch.vertex);
    const auto add = [&](Action action) { add_for(record, action); };
    if (touch.before == touch.after) {
      add(link_action);
    } else if (touch.before != nullptr && touch.before->guid != record.guid) {
      // To those who know entities by guid, one has gone and another has come.
      add_for(*touch.before, Action::Purged);
      add_actions({touch.vertex, nullptr, touch.after}, add);
    } else {
      add_actions(touch, add);
    }
  }
  return events;
}

bool same_in_events(const types::Registry& types, const Record& a, const Record& b) {
  return a.guid == b.guid && a.type == b.type && a.deleted == b.deleted &&
         qualified_name(types.at(a.type), a) == qualified_name(types.at(b.type), b);
}

std::string_view name_of(Action action) { return kNames[static_cast<std::size_t>(action)]; }

std::string_view audit_name_of(Action action, graph::Origin origin) {
  if (origin != graph::Origin::Import) return name_of(action);
  switch (action) {
    case Action::Created:
      return "ENTITY_IMPORT_CREATE";
    case Action::Updated:
    case Action::Linked:
    case Action::CustomAttributesUpdated:
      return "ENTITY_IMPORT_UPDATE";
    case Action::Deleted:
      return "ENTITY_IMPORT_DELETE";
    default:
      return name_of(action);
  }
}

std::vector<std::string_view> action_names() {
  std::vector<std::string_view> names(kNames.begin(), kNames.end());
  names.erase(names.begin() + static_cast<int>(Action::Linked));
  return names;
}

}  // namespace metagraph::catalog
