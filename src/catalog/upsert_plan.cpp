// Plans an upsert in stages, each over all the entities, so that the store is read in batches.

#include <algorithm>
#include <iterator>
#include <unordered_set>
#include <utility>

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/deletion.h"
#include "metagraph/catalog/document_tags.h"
#include "metagraph/catalog/extras.h"
#include "metagraph/catalog/link_writer.h"
#include "metagraph/catalog/ownership.h"
#include "metagraph/catalog/records.h"
#include "metagraph/catalog/sync_merge.h"
#include "metagraph/catalog/upsert_identities.h"
#include "metagraph/catalog/versions.h"

namespace metagraph::catalog {
namespace {

using graph::Record;
using graph::VertexId;
using Effect = Written::Effect;
using Work = UpsertWork;

class UpsertPlanner {
 public:
  UpsertPlanner(Editor& editor, std::span<const Request> requests, const UpsertOptions& options,
                Omissions& omissions)
      : editor_(editor),
        graph_(editor.graph()),
        arena_(editor.arena()),
        requests_(requests),
        options_(options),
        omissions_(omissions),
        links_(editor, options.is_import, omissions.attributes),
        rejected_(requests.size()) {
    for (std::size_t request = 0; request < requests.size(); ++request) {
      const std::size_t first = work_.size();
      for (const Item& item : requests[request]) {
        work_.push_back({request, first, item, {item.references.size(), nullptr, &arena_}});
      }
    }
    plan_.written.resize(requests.size());
  }

  UpsertPlan plan() && {
    identities_.load();
    if (options_.sync != nullptr) options_.sync->begin_plan(editor_, requests_);
    const bool accepted = for_each(identities_, &Identities::resolve) &&
                          for_each(identities_, &Identities::identify) &&
                          for_each(identities_, &Identities::resolve_finally) &&
                          for_each(*this, &UpsertPlanner::write_record) && write_tags() &&
                          write_links();
    if (accepted) finish();
    return std::move(plan_);
  }

 private:
  template <typename Step>
  void try_step(const Work& work, Step step) {
    checkpoint();
    if (rejected_[work.request]) return;
    try {
      step();
    } catch (const Error& error) {
      if (ends_the_call(error)) throw;
      // The value may be held by what a request that is rejected already has left behind.
      if (error.code() != Code::EntityExists || plan_.rejections.empty() ||
          options_.waits_for_names) {
        plan_.rejections.push_back({work.request, about(*work.item.input, error)});
      }
      rejected_[work.request] = true;
    }
  }

  template <typename Owner>
  bool for_each(Owner& owner, void (Owner::*stage)(Work&)) {
    for (Work& work : work_) try_step(work, [&] { (owner.*stage)(work); });
    return plan_.rejections.empty();
  }

  void write_record(Work& work) {
    const EntityInput& input = *work.item.input;
    const types::Type& type = work.item.type();
    const bool is_import = options_.is_import;
    const bool stays_shell =
        is_import ? input.system.incomplete : input.partial && work.record->incomplete;
    const bool is_new = work.effect == Effect::Created || (work.record->incomplete && !stays_shell);

    Record record = *work.record;
    record.attributes = encode_attributes(work, is_new && !stays_shell, !stays_shell);
    identities_.keep_unique_values(work, record);
    record.incomplete = stays_shell;
    // An entity that comes twice in the call that makes it is new both times.
    const bool is_fresh = is_new || graph_.is_new(record.id);
    const ExtrasMode mode = is_import  ? ExtrasMode::Import
                            : is_fresh ? ExtrasMode::Create
                                       : ExtrasMode::Update;
    ExtrasEncoder extras(editor_.session(), editor_.type_of(record), omissions_.attributes);
    record.extras = arena_.copy(extras.with_entity(record.extras, input, mode));
    if (is_new || is_import) record.version = input.version;
    if (is_import) {
      keep_stamps(input.system, record);
      record.extras = with_imported_blocks(editor_, record.extras, input.system.tag_blocks);
    }
    if (is_import) defer_later_stamp(work, record);
    if (options_.sync != nullptr) {
      options_.sync->merge(editor_, work.item, work.targets, *work.record, is_new, record);
      if (options_.sync->has_revived(record.id)) work.effect = Effect::Updated;
    }
    soft_owners_.note_change(*work.record, record);
    identities_.save(work, record);

    for (const std::string_view key : input.misspelt_keys) omissions_.attributes.add(type, key);
    work.takes_tags = is_import || (is_fresh && !input.tags.empty());
    for (const json::Member& member : input.relationship_attributes.members()) {
      const types::Attribute* attribute = type.attribute(member.key);
      if (attribute == nullptr || attribute->links.empty())
        omissions_.attributes.add(type, member.key);
    }
  }

  Bytes encode_attributes(const Work& work, bool is_new, bool require_mandatory) {
    std::unordered_map<const void*, const Record*> inline_targets;
    for (std::size_t i = 0; i < work.targets.size(); ++i) {
      const Reference& reference = work.item.references[i];
      if (reference.attribute->links.empty())
        inline_targets[reference.source.identity()] = work.targets[i];
    }
    // A reference that is skipped leaves its attribute without a value for now.
    const bool skips =
        std::ranges::any_of(inline_targets, [](const auto& each) { return !each.second; });
    types::ValueEncoder encoder(
        {.partial = work.item.input->partial,
         .keep_nulls = options_.is_import,
         .require_mandatory = require_mandatory && !skips,
         .resolve = [&](json::Value source) -> std::optional<graph::InlineReference> {
           const Record* target = inline_targets[source.identity()];
           if (target == nullptr) return std::nullopt;
           return graph::InlineReference{target->guid, target->type};
         },
         .ignored = &omissions_.attributes});
    // A sync merges what is sent with what is stored by rules of its own.
    const Bytes stored = options_.sync != nullptr ? Bytes() : work.record->attributes;
    return arena_.copy(encoder.fields(work.item.type(), work.item.attributes, stored, is_new));
  }

  // The entities that their owners have let go and that no other has taken, softly or by an edge.
  std::vector<VertexId> orphans() {
    std::vector<VertexId> ids = links_.ledger().released();
    std::ranges::copy(soft_owners_.released(), std::back_inserter(ids));
    std::erase_if(ids, [&](const VertexId& id) {
      return links_.ledger().is_adopted(id) || soft_owners_.is_adopted(id);
    });
    return ids;
  }

  static void keep_stamps(const SystemFields& system, Record& record) {
    if (system.create_time) record.created = {*system.create_time, system.created_by};
    if (system.update_time) record.updated = {*system.update_time, system.updated_by};
  }

  // An export gives an entity the time of its newest edge, which its record does not have.
  static void defer_later_stamp(Work& work, Record& record) {
    if (work.effect != Effect::Unchanged || record.updated.at <= work.record->updated.at) return;
    Record unstamped = record;
    unstamped.updated = work.record->updated;
    if (unstamped == *work.record) work.later_stamp = std::exchange(record, unstamped).updated;
  }

  bool has_edge_stamped(const Work& work, const graph::Stamp& stamp) {
    for (const bool deleted : {false, true}) {
      for (const SentLink& sent : work.item.links) {
        if (sent.reference_count == 0) continue;
        for (const Lane& lane : lanes_of(*sent.attribute)) {
          for (const graph::Edge* edge : graph_.edges(lane.query(work.record->id, deleted))) {
            if (edge->updated == stamp) return true;
          }
        }
      }
    }
    return false;
  }

  void settle_later_stamp(Work& work) {
    if (!work.later_stamp || work.record->updated.at >= work.later_stamp->at ||
        (work.effect == Effect::Unchanged && has_edge_stamped(work, *work.later_stamp))) {
      return;
    }
    Record record = *work.record;
    record.updated = *work.later_stamp;
    identities_.save(work, record);
  }

  bool write_tags() {
    std::vector<Work*> senders;
    std::vector<DocumentTags::Entity> entities;
    for (Work& work : work_) {
      if (!work.takes_tags) continue;
      senders.push_back(&work);
      entities.push_back({work.record, work.item.input});
    }
    DocumentTags tags(editor_, options_.is_import, omissions_);
    tags.load(entities);
    const auto note = [&](Work& work, const DocumentTags::Outcome& outcome) {
      if (outcome.changed && work.effect == Effect::Unchanged) work.effect = Effect::Updated;
      work.has_skipped |= outcome.skipped > 0;
      plan_.skipped_references += outcome.skipped;
    };
    for (std::size_t i = 0; i < senders.size(); ++i) {
      try_step(*senders[i], [&] { note(*senders[i], tags.write_own(entities[i])); });
    }
    for (std::size_t i = 0; options_.is_import && i < senders.size(); ++i) {
      note(*senders[i], tags.restore_copies(entities[i]));
    }
    return plan_.rejections.empty();
  }

  LinkValue link_value(const Work& work, const SentLink& sent) const {
    const types::Attribute& attribute =
        *editor_.type_of(*work.record).attribute(sent.attribute->name());
    const bool appends = attribute.always_appends ||
                         (work.item.input->partial && attribute.appends_on_partial_update);
    return {work.record,
            &attribute,
            std::span(work.item.references).subspan(sent.first_reference, sent.reference_count),
            std::span(work.targets).subspan(sent.first_reference, sent.reference_count),
            appends && !options_.is_import,
            options_.sync != nullptr};
  }

  bool write_links() {
    std::vector<LinkValue> values;
    values.reserve(work_.size());
    std::vector<Work*> senders;
    // An attribute that several relationship types share goes last: a column's "table" must not
    // make it an ordinary column before its table has said that it is a partition key.
    for (const bool shared : {false, true}) {
      for (Work& work : work_) {
        for (const SentLink& sent : work.item.links) {
          if ((sent.attribute->links.size() > 1) != shared) continue;
          values.push_back(link_value(work, sent));
          senders.push_back(&work);
        }
      }
    }
    links_.load(values);
    for (std::size_t i = 0; i < values.size(); ++i) {
      try_step(*senders[i], [&] {
        try {
          links_.write(values[i]);
        } catch (const Error& error) {
          throw about(*values[i].attribute, error);
        }
      });
    }
    links_.finish();
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (senders[i]->effect == Effect::Unchanged &&
          links_.has_changed(*values[i].holder, *values[i].attribute)) {
        senders[i]->effect = Effect::Updated;
      }
    }
    return plan_.rejections.empty();
  }

  void finish() {
    plan_.mutations.is_upsert = true;
    for (Work& work : work_) {
      settle_later_stamp(work);
      if (work.effect == Effect::Updated) stamp(work);
      plan_.written[work.request].push_back(
          {work.record, work.effect,
           work.has_skipped || std::ranges::count(work.targets, nullptr) > 0});
      const std::string_view sent = work.item.input->guid;
      if (!sent.empty() && !work.item.twin && work.item.guid != work.record->guid) {
        plan_.mutations.assignments.emplace_back(sent, work.record->guid);
      }
      plan_.mutations.partial |= work.item.input->partial;
    }
    if (options_.sync == nullptr) plan_.mutations.deleted = plan_delete(editor_, orphans());
    list_mutations();
  }

  void stamp(const Work& work) {
    graph_.require_lock(work.record->id, kcv::LockMode::Edit);
    if (!options_.is_import) return touch(editor_, *work.record);
    if (work.item.input->system.update_time) return;
    Record record = *work.record;
    record.updated = editor_.stamp();
    graph_.update(record);
  }

  void list_mutations() {
    Mutations& mutations = plan_.mutations;
    std::pmr::unordered_set<VertexId> listed(2 * work_.size(), &arena_);
    mutations.created.reserve(std::ranges::count(work_, Effect::Created, &Work::effect));
    for (const Record& record : mutations.deleted) listed.insert(record.id);
    const auto list = [&](const VertexId& id, std::vector<Record>& records) {
      if (!listed.insert(id).second) return;
      const Record& record = graph_.record(id);
      if (!record.deleted || options_.is_import) records.push_back(record);
    };
    for (const Work& work : work_) {
      if (work.effect == Effect::Created) list(work.record->id, mutations.created);
    }
    for (const Work& work : work_) {
      if (work.effect == Effect::Updated) list(work.record->id, mutations.updated);
    }
    // One that was sent unchanged stays unlisted, even if another links to it.
    for (const Work& work : work_) listed.insert(work.record->id);
    for (const VertexId& id : identities_.shells()) list(id, mutations.updated);
    for (const VertexId& id : links_.ledger().neighbours()) list(id, mutations.updated);
  }

  Editor& editor_;
  graph::Workspace& graph_;
  Arena& arena_;
  std::span<const Request> requests_;
  const UpsertOptions& options_;
  Omissions& omissions_;
  LinkWriter links_;
  std::vector<Work> work_;
  std::vector<bool> rejected_;
  SoftOwnership soft_owners_{editor_};
  UpsertPlan plan_;
  Identities identities_{editor_, options_, work_, plan_};
};

}  // namespace

UpsertPlan plan_upsert(Editor& editor, std::span<const Request> requests,
                       const UpsertOptions& options, Omissions& omissions) {
  return UpsertPlanner(editor, requests, options, omissions).plan();
}

}  // namespace metagraph::catalog
