#include "metagraph/catalog/plan_privileges.h"

#include <algorithm>
#include <set>

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/extras.h"
#include "metagraph/catalog/orientation.h"
#include "metagraph/catalog/screen.h"
#include "metagraph/catalog/tag_values.h"
#include "metagraph/graph/values.h"

namespace metagraph::catalog {
namespace {

namespace extra = graph::extra;
using graph::Edge;
using graph::Record;
using graph::VertexId;
using Names = std::vector<std::string_view>;

// Both are in order.
Names only_in(const Names& these, const Names& others) {
  Names rest;
  std::ranges::set_difference(these, others, std::back_inserter(rest));
  return rest;
}

Names changed_business_metadata(Bytes before, Bytes after) {
  std::map<std::string_view, std::array<Bytes, 2>> by_name;
  for (std::size_t side = 0; const Bytes extras : {before, after}) {
    const graph::StoredValue stored(graph::find_field(extras, extra::kBusinessAttributes));
    for (const auto& [name, value] : stored.entries()) by_name[name][side] = value;
    ++side;
  }
  Names changed;
  for (const auto& [name, values] : by_name) {
    if (values[0] != values[1]) changed.push_back(name);
  }
  return changed;
}

// Those extras have privileges of their own, and every edit moves the stamp.
bool differ_otherwise(const Record& before, Record after) {
  std::string extras(after.extras);
  for (const graph::Symbol own : {extra::kLabels, extra::kBusinessAttributes, extra::kTagBlocks}) {
    extras = graph::with_field(extras, own, graph::find_field(before.extras, own));
  }
  after.extras = extras;
  after.updated = before.updated;
  after.version = before.version;
  return before != after;
}

class Inspector {
 public:
  Inspector(Editor& editor, Screen& screen)
      : editor_(editor), graph_(editor.graph()), screen_(screen) {}

  void run() && {
    const std::vector<graph::Workspace::RecordChange> records = graph_.changed_records();
    const std::vector<graph::TagSheet::Change> tags = editor_.tags().changes();
    for (const auto& [before, after] : records) {
      if (before == nullptr) {
        profiles_[after->id] = profile_of(editor_.type_of(*after), *after);
      } else if (after == nullptr || after->deleted != before->deleted) {
        coming_or_going_.insert(before->id);
      }
    }
    for (const auto& [holding, before, after] : tags) {
      if (!holding.is_direct()) {
        if (after.empty()) lost_copies_.emplace(holding.holder, holding.tag.type);
      } else if (graph_.is_new(holding.holder)) {
        profiles_[holding.holder].tags.push_back(&editor_.types().at(holding.tag.type));
      }
    }
    for (const graph::TagSheet::Change& change : tags) inspect(change);
    for (const auto& [before, after] : records) inspect(before, after);
    for (const auto& [before, after] : graph_.changed_edges()) inspect(before, after);
    for (const auto& [holder, tag] : lost_copies_) inspect_lost_copy(holder, tag);
  }

 private:
  // As it is stored, or else as it will be.
  const Profile& profile(const VertexId& id) {
    if (const auto known = profiles_.find(id); known != profiles_.end()) return known->second;
    std::optional<Profile> stored = read_profile(editor_.session(), id, editor_.arena());
    if (!stored) graph::throw_missing_record(id);
    return profiles_[id] = *std::move(stored);
  }

  void require(const VertexId& id, Use use) {
    checkpoint();
    graph_.require_shown(id);
    if (screen_.rules().rule(use).is_allowed()) return;
    use.entity = &profile(id);
    screen_.require(use);
  }

  void require_for_tag(Privilege privilege, const VertexId& id, graph::Symbol tag) {
    require(id, Use::of_tag(privilege, nullptr, editor_.types().at(tag)));
    explained_.insert(id);
  }

  // An import replaces tags that its caller did not name.
  void require_tag_shown(const VertexId& id, graph::Symbol tag) {
    graph_.require_shown(id);
    if (screen_.sees_tag(id, tag)) return;
    throw Error(Code::AccessDenied,
                "permission denied: the change concerns a tag that a policy hides");
  }

  void require_for_each(Privilege privilege, const VertexId& id, const Names& subjects) {
    for (const std::string_view subject : subjects) {
      require(id, {.privilege = privilege, .subject = subject});
      explained_.insert(id);
    }
  }

  void inspect(const graph::TagSheet::Change& change) {
    const auto& [holder, tag] = change.holding;
    if (!change.holding.is_direct()) return;
    const std::optional<graph::Tagging> before = own_tagging(tag, change.before);
    const std::optional<graph::Tagging> after = own_tagging(tag, change.after);
    if (after && !(before && before->says_the_same(*after))) {
      if (before) require_tag_shown(holder, tag.type);
      require_for_tag(before ? Privilege::TagUpdate : Privilege::TagAdd, holder, tag.type);
    } else if (before && !after && !coming_or_going_.contains(holder)) {
      require_tag_shown(holder, tag.type);
      require_for_tag(Privilege::TagRemove, holder, tag.type);
    }
  }

  void inspect_extras(const VertexId& id, Bytes before, Bytes after) {
    if (before == after) return;
    require_for_each(Privilege::LabelAdd, id, only_in(labels_in(after), labels_in(before)));
    require_for_each(Privilege::LabelRemove, id, only_in(labels_in(before), labels_in(after)));
    require_for_each(Privilege::BusinessUpdate, id, changed_business_metadata(before, after));
    for (const auto& [these, others] : {std::pair(before, after), std::pair(after, before)}) {
      const std::vector<graph::Block> kept = graph::blocks_in(others);
      for (const graph::Block& block : graph::blocks_in(these)) {
        if (std::ranges::count(kept, block) > 0) continue;
        require_for_each(Privilege::TagUpdate, id, {editor_.types().symbols().name(block.type)});
      }
    }
  }

  void inspect(const Record* before, const Record* after) {
    if (after == nullptr) {
      return require(before->id, {before->deleted ? Privilege::Purge : Privilege::EntityDelete});
    }
    const VertexId& id = after->id;
    if (before == nullptr) require(id, {Privilege::EntityCreate});
    inspect_extras(id, before != nullptr ? before->extras : Bytes(), after->extras);
    if (before == nullptr) return;
    if (before->deleted != after->deleted) {
      require(id, {after->deleted ? Privilege::EntityDelete : Privilege::EntityCreate});
      if (before->attributes == after->attributes) return;
    } else if (!differ_otherwise(*before, *after)) {
      // A caller who takes off one copy leaves only a stamp on its holder.
      for (auto [each, end] = lost_copies_.equal_range(id); each != end; ++each) {
        if (!explained_.contains(id)) require_for_tag(Privilege::TagRemove, id, each->second);
      }
      if (explained_.contains(id)) return;
    }
    require(id, {Privilege::EntityUpdate});
    Profile renamed = profile_of(editor_.type_of(*after), *after);
    if (renamed.name == profile_of(editor_.type_of(*before), *before).name) return;
    renamed.tags = profile(id).tags;
    screen_.require({Privilege::EntityUpdate, &renamed});
  }

  void inspect(const Edge* before, const Edge* after) {
    const Edge& edge = after != nullptr ? *after : *before;
    const bool was_active = before != nullptr && !before->deleted;
    const bool is_active = after != nullptr && !after->deleted;
    if (before != nullptr && after != nullptr && differ_only_in_place(*before, *after)) return;
    if (before != nullptr &&
        (coming_or_going_.contains(edge.from) || coming_or_going_.contains(edge.to))) {
      return;
    }
    graph_.require_shown(edge.from);
    graph_.require_shown(edge.to);
    const types::Type* relationship = relationship_of(editor_.types(), edge);
    if (relationship == nullptr) {
      if (!graph_.is_new(edge.from)) require(edge.from, {Privilege::EntityUpdate});
      return;
    }
    const Privilege privilege =
        before == nullptr || (is_active && !was_active)  ? Privilege::RelationshipAdd
        : after == nullptr || (was_active && !is_active) ? Privilege::RelationshipRemove
                                                         : Privilege::RelationshipUpdate;
    for (const graph::Direction stored : {graph::Direction::Out, graph::Direction::In}) {
      const bool is_first = oriented(relationship, edge.label, stored) == graph::Direction::Out;
      require(edge.near(stored),
              {.privilege = privilege, .subject = relationship->name(), .end = is_first ? 1 : 2});
    }
  }

  void inspect_lost_copy(const VertexId& holder, graph::Symbol tag) {
    checkpoint();
    if (coming_or_going_.contains(holder)) return;
    const types::Type& type = editor_.types().at(tag);
    auto denials = denials_by_tag_.find(tag);
    if (denials == denials_by_tag_.end()) {
      denials = denials_by_tag_.emplace(tag, screen_.rules().denials_naming(type)).first;
    }
    Use use = Use::of_tag(Privilege::TagRemove, nullptr, type);
    if (denials->second.rule(use).is_allowed()) return;
    use.entity = &profile(holder);
    const Ruling ruling = denials->second.rule(use);
    if (!ruling.is_allowed()) require_tag_shown(holder, tag);
    screen_.require(use, ruling);
  }

  Editor& editor_;
  graph::Workspace& graph_;
  Screen& screen_;
  std::unordered_map<VertexId, Profile> profiles_;
  std::set<VertexId> coming_or_going_;  // Stored entities that are deleted, restored or purged.
  std::set<VertexId> explained_;  // Those whose new stamps have a lesser cause than an update.
  std::multimap<VertexId, graph::Symbol> lost_copies_;
  std::map<graph::Symbol, Rules> denials_by_tag_;
};

}  // namespace

void require_privileges(Editor& editor, Screen& screen) { Inspector(editor, screen).run(); }

void require_on_tag(Editor& editor, Privilege privilege, const graph::VertexId& entity,
                    const types::Type& tag) {
  Screen* screen = editor.session().screen();
  if (screen == nullptr) return;
  const Profile profile = read_profile(editor.session(), entity, editor.arena()).value();
  screen->require(Use::of_tag(privilege, &profile, tag));
}

void require_tag_read(Editor& editor, const Record& entity, const types::Type& tag) {
  Screen* screen = hiding_screen(editor.session());
  if (screen == nullptr || screen->sees_tag(entity.id, tag.symbol)) return;
  require_on_tag(editor, Privilege::TagRead, entity.id, tag);
}

}  // namespace metagraph::catalog
