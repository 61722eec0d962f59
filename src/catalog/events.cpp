#include "metagraph/catalog/events.h"

#include <algorithm>
#include <array>
#include <set>

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/flows.h"
#include "metagraph/catalog/records.h"
#include "metagraph/catalog/tag_values.h"
#include "metagraph/graph/cells.h"
#include "metagraph/graph/values.h"

namespace metagraph::catalog {
namespace {

namespace extra = graph::extra;
using graph::Action;
using graph::Record;

constexpr std::array<std::string_view, static_cast<std::size_t>(graph::kLastAction) + 1> kNames{
    "ENTITY_CREATE",
    "ENTITY_UPDATE",
    "ENTITY_DELETE",
    "ENTITY_PURGE",
    "ENTITY_UPDATE",
    "CUSTOM_ATTRIBUTE_UPDATE",
    "LABEL_ADD",
    "LABEL_DELETE",
    "BUSINESS_ATTRIBUTE_UPDATE",
    "RELATIONSHIP_CREATE",
    "RELATIONSHIP_UPDATE",
    "RELATIONSHIP_DELETE",
    "TERM_ADD",
    "TERM_DELETE",
    "CLASSIFICATION_ADD",
    "CLASSIFICATION_UPDATE",
    "CLASSIFICATION_DELETE",
    "PROPAGATED_CLASSIFICATION_ADD",
    "PROPAGATED_CLASSIFICATION_UPDATE",
    "PROPAGATED_CLASSIFICATION_DELETE",
    "TYPE_DEF_CREATE",
    "TYPE_DEF_UPDATE",
    "TYPE_DEF_DELETE",
    "KCV_MUTATE"};

Bytes extra_of(const Record* record, graph::Symbol field) {
  return record == nullptr ? Bytes() : graph::find_field(record->extras, field);
}

// Labels are stored in order.
bool has_label_beyond(const Record* these, const Record* others) {
  return !std::ranges::includes(graph::StoredValue(extra_of(others, extra::kLabels)).elements(),
                                graph::StoredValue(extra_of(these, extra::kLabels)).elements());
}

bool differs_only_in(std::initializer_list<graph::Symbol> fields, const Record& before,
                     const Record& after) {
  std::string extras(before.extras);
  for (const graph::Symbol field : fields)
    extras = graph::with_field(extras, field, extra_of(&after, field));
  Record patched = before;
  patched.extras = extras;
  patched.updated = after.updated;
  patched.version = after.version;
  return patched == after;
}

// None if the events that follow say it all.
std::optional<Action> main_action(const graph::Touch& touch) {
  const auto& [id, before, after, relinked] = touch;
  if (before == nullptr) return Action::Created;
  if (after == nullptr) return before->deleted ? Action::Purged : Action::Deleted;
  if (after->deleted && !before->deleted) return Action::Deleted;
  if (relinked) return Action::Updated;
  if (differs_only_in({extra::kLabels, extra::kBusinessAttributes}, *before, *after))
    return std::nullopt;
  return differs_only_in({extra::kCustomAttributes}, *before, *after)
             ? Action::CustomAttributesUpdated
             : Action::Updated;
}

// None if all that changed is what the tagging repeats of its source.
std::optional<Action> tag_action(const graph::TagSheet::Change& change) {
  const auto& [holding, before, after] = change;
  if (!holding.is_direct()) {
    return before.empty()  ? Action::CopyAdded
           : after.empty() ? Action::CopyRemoved
                           : Action::CopyUpdated;
  }
  const std::optional<graph::Tagging> old = own_tagging(holding.tag, before);
  const std::optional<graph::Tagging> now = own_tagging(holding.tag, after);
  if (old && now)
    return old->says_the_same(*now) ? std::nullopt : std::optional(Action::TagUpdated);
  if (!old && !now) return std::nullopt;
  return now ? Action::TagAdded : Action::TagRemoved;
}

class EventList {
 public:
  EventList(const types::Registry& types, Bystanders& records) : types_(types), records_(records) {}

  void add_touch(const graph::Touch& touch, const LinkActions& link_actions) {
    checkpoint();
    const auto& [id, before, after, relinked] = touch;
    const std::size_t first = events_.size();
    if (before == after) {
      const auto other = link_actions.others.find(id);
      add(records_.record(id),
          other != link_actions.others.end() ? other->second : link_actions.usual);
    } else if (before != nullptr && after != nullptr && before->guid != after->guid) {
      // To those who know entities by guid, one has gone and another has come.
      add(*before, Action::Purged);
      add_edit({id, nullptr, after});
    } else {
      add_edit(touch);
    }
    if (after == nullptr && before != nullptr) removed_.insert(id);
    if (events_.size() == first) only_stamped_.insert(id);
  }

  // The source's event comes before those of its copies.
  void add_tags(std::span<const graph::TagSheet::Change> changes) {
    for (const bool direct : {true, false}) {
      for (const graph::TagSheet::Change& change : changes) {
        checkpoint();
        const auto& [holder, tag] = change.holding;
        if (change.holding.is_direct() != direct || removed_.contains(holder)) continue;
        const std::optional<Action> action = tag_action(change);
        if (!action) continue;
        const Record record = records_.record(holder);
        if (!direct && !may_have_tag(types_.at(record.type), types_.at(tag.type))) {
          unseen_ = holder;
          continue;
        }
        add(record, *action, tag);
        only_stamped_.erase(holder);
      }
    }
  }

  std::vector<graph::Event> finish() && {
    for (const graph::VertexId& id : only_stamped_) add(records_.record(id), Action::Updated);
    // A change without events would not be logged.
    if (events_.empty() && unseen_) add(records_.record(*unseen_), Action::Linked);
    return std::move(events_);
  }

 private:
  void add(const Record& record, Action action, const graph::TagId& tag = {}) {
    events_.push_back({action, record.id, record.guid, record.type,
                       record.deleted || action == Action::Deleted,
                       qualified_name(types_.at(record.type), record), tag});
  }

  void add_edit(const graph::Touch& touch) {
    const auto& [id, before, after, relinked] = touch;
    if (const std::optional<Action> action = main_action(touch))
      add(after != nullptr ? *after : *before, *action);
    if (after == nullptr) return;
    if (before == nullptr && after->deleted) add(*after, Action::Deleted);
    if (extra_of(before, extra::kLabels) != extra_of(after, extra::kLabels)) {
      if (has_label_beyond(before, after)) add(*after, Action::LabelsDeleted);
      if (has_label_beyond(after, before)) add(*after, Action::LabelsAdded);
    }
    if (extra_of(before, extra::kBusinessAttributes) !=
        extra_of(after, extra::kBusinessAttributes)) {
      add(*after, Action::BusinessAttributesUpdated);
    }
  }

  const types::Registry& types_;
  Bystanders& records_;
  std::vector<graph::Event> events_;
  std::set<graph::VertexId> removed_;
  std::set<graph::VertexId> only_stamped_;
  std::optional<graph::VertexId> unseen_;
};

}  // namespace

std::vector<graph::Event> events_of(std::span<const graph::Touch> touches,
                                    std::span<const graph::TagSheet::Change> tags,
                                    const LinkActions& link_actions, const types::Registry& types,
                                    Bystanders& records) {
  std::vector<graph::VertexId> unread;
  for (const graph::Touch& touch : touches) {
    if (touch.before == nullptr && touch.after == nullptr) unread.push_back(touch.vertex);
  }
  for (const graph::TagSheet::Change& change : tags) unread.push_back(change.holding.holder);
  records.load(unread);

  EventList events(types, records);
  for (const graph::Touch& touch : touches) events.add_touch(touch, link_actions);
  events.add_tags(tags);
  return std::move(events).finish();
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
