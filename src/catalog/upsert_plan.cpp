// Plans an upsert in stages, each over all the entities, so that the store is read in batches.

#include <algorithm>
#include <set>
#include <unordered_set>
#include <utility>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/deletion.h"
#include "metagraph/catalog/document_tags.h"
#include "metagraph/catalog/extras.h"
#include "metagraph/catalog/link_writer.h"
#include "metagraph/catalog/records.h"
#include "metagraph/catalog/sync_merge.h"
#include "metagraph/catalog/upsert.h"
#include "metagraph/catalog/versions.h"
#include "metagraph/graph/values.h"

namespace metagraph::catalog {
namespace {

using graph::Record;
using graph::VertexId;
using Effect = Written::Effect;

// An item, and what the plan has found out about it so far.
struct Work {
  std::size_t request;
  std::size_t first_of_request;  // Among all the work.
  const Item& item;
  std::pmr::vector<const Record*> targets;  // One per reference.
  const Record* record = nullptr;
  Effect effect = Effect::Unchanged;
  bool takes_tags = false;
  bool has_skipped = false;
  std::optional<graph::Stamp> later_stamp;  // Imported, if it is all that the record lacks.
  Bytes identified;  // The record's attributes once all entities have their unique values.
};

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
    load();
    if (options_.sync != nullptr) options_.sync->begin_plan(editor_, requests_);
    // References are tried before any name changes, and again once all the entities exist.
    const bool accepted = for_each(&UpsertPlanner::resolve) && for_each(&UpsertPlanner::identify) &&
                          for_each(&UpsertPlanner::resolve_finally) &&
                          for_each(&UpsertPlanner::write_record) && write_tags() && write_links();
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

  bool for_each(void (UpsertPlanner::*stage)(Work&)) {
    for (Work& work : work_) try_step(work, [&] { (this->*stage)(work); });
    return plan_.rejections.empty();
  }

  void load() {
    std::vector<Guid> guids;
    std::vector<UniqueName> names;
    for (const Work& work : work_) {
      if (const std::optional<Guid> guid = sought_guid(work.item)) guids.push_back(*guid);
      names.push_back(work.item.name);
      for (const Reference& reference : work.item.references) {
        if (reference.guid) guids.push_back(*reference.guid);
        if (reference.name.type != nullptr) names.push_back(reference.name);
      }
    }
    graph_.load_guids(guids);
    load_unique_names(graph_, names);

    std::vector<const Record*> renamable;
    for (const Work& work : work_) {
      const std::optional<Guid> guid = sought_guid(work.item);
      const Record* record = guid && !work.item.name.values.empty() ? graph_.find(*guid) : nullptr;
      if (record != nullptr) renamable.push_back(record);
    }
    editor_.load_unique_values(renamable);
  }

  static std::optional<Guid> sought_guid(const Item& item) {
    return item.input->target ? item.input->target : item.guid;
  }

  Place place_of(const Work& work) const {
    return {options_.rows.empty() ? static_cast<std::int64_t>(work.request)
                                  : options_.rows[work.request],
            static_cast<std::size_t>(&work - work_.data()) - work.first_of_request};
  }

  // The entity that had the name just before `place`, or else the next one to have it.
  const Record* holder_at(Place place, const UniqueName& name, Subtypes subtypes) {
    const types::Registry& types = editor_.types();
    const Renames& renames = options_.replay != nullptr ? *options_.replay : plan_.renames;
    if (const auto id = renames.first(place, name, types, Subtypes::Excluded))
      return &graph_.record(*id);
    const Record* current = match_unique(graph_, types, name, subtypes);
    if (current != nullptr && current->type == name.type->symbol) return current;
    const auto id = renames.first(place, name, types, subtypes);
    return id ? &graph_.record(*id) : current;
  }

  // A name means the entity that has it at the end of the row, or else one that the row renames.
  const Record* target_named(const Work& work, const UniqueName& name, const Record* stored) {
    const std::int64_t row = place_of(work).first;
    for (const std::int64_t from : {row + 1, row}) {
      if (const Record* found = holder_at({from, 0}, name, Subtypes::Included)) return found;
    }
    return plan_.renames.first({}, name, editor_.types(), Subtypes::Included) ? nullptr : stored;
  }

  // The item after `work` that has the last word on a stored entity, or nullptr.
  Work* later_work_on(const Record& record, const Work& work) {
    if (last_work_by_guid_.empty()) {
      for (Work& each : work_) {
        if (each.item.guid) last_work_by_guid_[*each.item.guid] = &each;
      }
    }
    const auto found = last_work_by_guid_.find(record.guid);
    return found != last_work_by_guid_.end() && found->second > &work ? found->second : nullptr;
  }

  static bool gives_up(const Item& item, const UniqueValue& value) {
    return item.input->system.deleted ||
           std::ranges::any_of(item.name.values, [&](const UniqueValue& own) {
             return own.attribute->symbol == value.attribute->symbol && own.key != value.key;
           });
  }

  // An export shows a table that was dropped or renamed, and its namesake, in either order.
  void free_names_for(const Work& work, const Guid& guid) {
    for (const UniqueValue& value : work.item.name.values) {
      const Record* holder = match_unique(graph_, editor_.types(),
                                          {work.item.name.type, {&value, 1}}, Subtypes::Excluded);
      if (holder == nullptr || holder == graph_.find(guid)) continue;
      if (Work* later = later_work_on(*holder, work); later && gives_up(later->item, value)) {
        Record nameless = *holder;
        nameless.deleted = true;  // Until its own item says what it is.
        later->record = holder;
        save(*later, nameless);
      } else if (options_.waits_for_names) {
        throw Error(Code::EntityExists, "another entity has its name");
      }
    }
  }

  // Finds or makes the entity's vertex, and gives it its unique values.
  void identify(Work& work) {
    const Item& item = work.item;
    const bool arrives_deleted = options_.is_import && item.input->system.deleted;
    const std::optional<Guid> guid = sought_guid(item);
    if (options_.is_import && guid && !arrives_deleted && options_.replay == nullptr) {
      free_names_for(work, *guid);
    }
    work.record = guid ? graph_.find(*guid) : nullptr;
    if (work.record == nullptr && item.input->target) {
      // A target is an entity that the plan itself has come upon.
      graph_.require_shown_if_taken(*item.input->target);
      throw_no_entity(*item.input->target);
    }
    if (work.record == nullptr && !arrives_deleted) {
      work.record = holder_at(place_of(work), item.name,
                              options_.is_import ? Subtypes::Excluded : Subtypes::Included);
    }
    if (options_.replay == nullptr) check_expectation(work);
    if (work.record == nullptr) {
      if (guid && !options_.is_import) {
        throw Error(Code::ReferenceNotFound, cat("no entity has the guid ", guid->to_string()),
                    R"(Give a new entity no guid or a temporary one such as "-1", )"
                    "or use metagraph.load(..., keep_guids => true).");
      }
      work.record = &create(item.name, guid, arrives_deleted, false);
      work.effect = Effect::Created;
      return;
    }

    const types::Type& type = editor_.type_of(*work.record);
    if (!type.is_a(item.type())) {
      throw Error(Code::TypeCategoryMismatch,
                  cat("its guid belongs to ", describe(type, *work.record)));
    }
    Record record = *work.record;
    if (options_.replay == nullptr) {
      record.attributes = with_values(record.attributes, item.name.values);
    }
    if (options_.is_import) record.deleted = arrives_deleted;
    if (options_.is_import && item.guid && *item.guid != record.guid) {
      record.extras = arena_.copy(with_former_guid(record.extras, record.guid));
      record.guid = *item.guid;
    }
    save(work, record);
  }

  static void check_expectation(const Work& work) {
    const std::optional<std::int64_t>& expected = work.item.input->expected_version;
    if (!expected) return;
    if (work.record == nullptr) {
      throw Error(Code::VersionConflict,
                  cat("it is expected at version ", *expected, ", but does not exist"),
                  "It may have been deleted or renamed.");
    }
    if (work.record->version != expected) throw version_conflict(*work.record, *expected);
  }

  Bytes with_values(Bytes fields, std::span<const UniqueValue> values) {
    for (const auto& [attribute, value, key] : values) {
      if (graph::find_field(fields, attribute->symbol) == value) continue;
      fields = arena_.copy(graph::with_field(fields, attribute->symbol, value));
    }
    return fields;
  }

  const Record& create(const UniqueName& name, std::optional<Guid> guid, bool deleted,
                       bool incomplete) {
    Record record{.type = name.type->symbol, .deleted = deleted, .incomplete = incomplete};
    record.created = record.updated = editor_.stamp();
    record.attributes = with_values({}, name.values);
    try {
      return editor_.create(record, guid);
    } catch (const Error& error) {
      if (error.code() != Code::EntityExists || name.values.size() < 2) throw;
      throw Error(error.code(), error.message(),
                  "An entity is found only if all the unique attributes sent match. "
                  "To change one of them, use metagraph.patch() or send the entity's guid.");
    }
  }

  void save(Work& work, const Record& record) {
    if (record == *work.record) return;
    for (const types::Attribute* attribute : editor_.type_of(record).unique_attributes) {
      const Bytes before = graph::find_field(work.record->attributes, attribute->symbol);
      if (work.record->deleted || before.empty() ||
          before == graph::find_field(record.attributes, attribute->symbol)) {
        continue;
      }
      plan_.renames.add(place_of(work), graph::unique_key(attribute->symbol, before, arena_),
                        record);
    }
    if (work.effect == Effect::Unchanged && !same_but_for_provenance(record, *work.record)) {
      work.effect = Effect::Updated;
    }
    editor_.save(record);
  }

  void resolve(Work& work) {
    for (std::size_t i = 0; i < work.targets.size(); ++i) {
      const Reference& reference = work.item.references[i];
      try {
        const Record* target =
            reference.item   ? work_[work.first_of_request + *reference.item].record
            : reference.guid ? graph_.find(*reference.guid)
                             : target_named(work, reference.name, work.targets[i]);
        if (target != nullptr || !reference.guid) work.targets[i] = target;
      } catch (const Error& error) {
        throw about(*reference.attribute, error.within(reference.id.describe()));
      }
    }
  }

  // Clients send unrelated entities all as "-1", which does no harm until a reference uses it.
  void check_guid_is_clear(const Work& work) const {
    if (!work.item.twin) return;
    const Work& twin = work_[work.first_of_request + *work.item.twin];
    if (twin.item.is_referred_to && twin.record != work.record) {
      throw Error(Code::InvalidObjectId,
                  cat("a reference to its guid ", in_quotes(work.item.input->guid),
                      " could also mean ", describe(editor_.type_of(*twin.record), *twin.record)),
                  "Give each entity a temporary guid of its own.");
    }
  }

  void resolve_finally(Work& work) {
    check_guid_is_clear(work);
    work.identified = work.record->attributes;
    resolve(work);
    for (std::size_t i = 0; i < work.targets.size(); ++i) {
      const Reference& reference = work.item.references[i];
      try {
        if (work.targets[i] == nullptr) work.targets[i] = stand_in_for(reference);
        // Atlas checks only the ends of relationships, and its exports have other targets that
        // misfit.
        const bool is_checked = !options_.is_import || reference.attribute->is_relationship();
        if (work.targets[i] != nullptr && is_checked) {
          check_target(reference, editor_.type_of(*work.targets[i]));
        }
      } catch (const Error& error) {
        throw about(*reference.attribute, error);
      }
    }
  }

  const Record* stand_in_for(const Reference& reference) {
    if (options_.when_missing == WhenMissing::Skip &&
        (!options_.may_skip || options_.may_skip(reference))) {
      ++plan_.skipped_references;
      return nullptr;
    }
    if (options_.when_missing != WhenMissing::CreateShell || reference.guid) {
      throw Error(Code::ReferenceNotFound, cat(reference.id.describe(), " does not exist"));
    }
    const Record* shell = match_unique(graph_, editor_.types(), reference.name);
    if (shell == nullptr) shell = &create(reference.name, std::nullopt, false, true);
    shells_.push_back(shell->id);
    return shell;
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
    keep_unique_values(work, record);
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
    note_soft_children(*work.record, record);
    save(work, record);

    for (const std::string_view key : input.misspelt_keys) omissions_.attributes.add(type, key);
    work.takes_tags = is_import || (is_fresh && !input.tags.empty());
    for (const json::Member& member : input.relationship_attributes.members()) {
      const types::Attribute* attribute = type.attribute(member.key);
      if (attribute == nullptr || attribute->links.empty())
        omissions_.attributes.add(type, member.key);
    }
  }

  // A later item may have renamed the entity, and another may have taken the name.
  void keep_unique_values(const Work& work, Record& record) {
    const auto keep = [&](const types::Attribute* attribute) {
      const UniqueValue kept{attribute, graph::find_field(work.identified, attribute->symbol)};
      record.attributes = with_values(record.attributes, {&kept, 1});
    };
    for (const UniqueValue& value : work.item.name.values) keep(value.attribute);
    if (options_.replay == nullptr) return;
    for (const types::Attribute* attribute : work.item.type().unique_attributes) {
      if (!attribute->type->holds_references) keep(attribute);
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

  std::unordered_set<Guid> soft_children(const Record& owner) const {
    std::unordered_set<Guid> children;
    for (const types::Attribute& attribute : editor_.type_of(owner).attributes) {
      if (!attribute.soft_reference || !attribute.def->owned_ref) continue;
      for (const Guid& child : soft_targets(attribute, owner)) children.insert(child);
    }
    return children;
  }

  void note_soft_children(const Record& before, const Record& after) {
    const std::unordered_set<Guid> had = soft_children(before);
    const std::unordered_set<Guid> has = soft_children(after);
    for (const Guid& child : had) {
      if (has.contains(child)) continue;
      softly_released_.push_back(child);
      soft_adoptions_.erase({child, after.id});
    }
    for (const Guid& child : has) {
      if (!had.contains(child) && !after.deleted) soft_adoptions_.emplace(child, after.id);
    }
  }

  // The entities that their owners have let go and that no other has taken, softly or by an edge.
  std::vector<VertexId> orphans() {
    std::vector<VertexId> ids = links_.released();
    std::ranges::sort(softly_released_);
    graph_.load_guids(softly_released_);
    for (const Guid& guid : softly_released_) {
      if (const Record* child = graph_.find(guid)) ids.push_back(child->id);
    }
    std::unordered_set<Guid> softly_adopted;
    for (const auto& [child, owner] : soft_adoptions_) softly_adopted.insert(child);
    std::erase_if(ids, [&](const VertexId& id) {
      return links_.is_adopted(id) || softly_adopted.contains(graph_.record(id).guid);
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
    save(work, record);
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
    for (const VertexId& id : shells_) list(id, mutations.updated);
    for (const VertexId& id : links_.neighbours()) list(id, mutations.updated);
  }

  Editor& editor_;
  graph::Workspace& graph_;
  Arena& arena_;
  std::span<const Request> requests_;
  const UpsertOptions& options_;
  Omissions& omissions_;
  LinkWriter links_;
  std::vector<Work> work_;
  std::unordered_map<Guid, Work*> last_work_by_guid_;  // Made when it is first needed.
  std::vector<bool> rejected_;
  std::vector<VertexId> shells_;
  std::vector<Guid> softly_released_;
  std::set<std::pair<Guid, VertexId>> soft_adoptions_;  // Each child with its new owner.
  UpsertPlan plan_;
};

}  // namespace

UpsertPlan plan_upsert(Editor& editor, std::span<const Request> requests,
                       const UpsertOptions& options, Omissions& omissions) {
  return UpsertPlanner(editor, requests, options, omissions).plan();
}

}  // namespace metagraph::catalog
