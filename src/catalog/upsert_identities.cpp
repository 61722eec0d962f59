#include "metagraph/catalog/upsert_identities.h"

#include <algorithm>

#include "metagraph/base/text.h"
#include "metagraph/catalog/extras.h"
#include "metagraph/catalog/link_wishes.h"
#include "metagraph/catalog/provenance.h"
#include "metagraph/catalog/records.h"
#include "metagraph/catalog/versions.h"
#include "metagraph/graph/values.h"

namespace metagraph::catalog {
namespace {

using graph::Record;
using Effect = Written::Effect;
using Work = UpsertWork;

std::optional<Guid> sought_guid(const Item& item) {
  return item.input->target ? item.input->target : item.guid;
}

bool gives_up(const Item& item, const UniqueValue& value) {
  return item.input->system.deleted ||
         std::ranges::any_of(item.name.values, [&](const UniqueValue& own) {
           return own.attribute->symbol == value.attribute->symbol && own.key != value.key;
         });
}

void check_expectation(const Work& work) {
  const std::optional<std::int64_t>& expected = work.item.input->expected_version;
  if (!expected) return;
  if (work.record == nullptr) {
    throw Error(Code::VersionConflict,
                cat("it is expected at version ", *expected, ", but does not exist"),
                "It may have been deleted or renamed.");
  }
  if (work.record->version != expected) throw version_conflict(*work.record, *expected);
}

}  // namespace

void Identities::load() {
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

Place Identities::place_of(const Work& work) const {
  return {
      options_.rows.empty() ? static_cast<std::int64_t>(work.request) : options_.rows[work.request],
      static_cast<std::size_t>(&work - work_.data()) - work.first_of_request};
}

// The entity that had the name just before `place`, or else the next one to have it.
const Record* Identities::holder_at(Place place, const UniqueName& name, Subtypes subtypes) {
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
const Record* Identities::target_named(const Work& work, const UniqueName& name,
                                       const Record* stored) {
  const std::int64_t row = place_of(work).first;
  for (const std::int64_t from : {row + 1, row}) {
    if (const Record* found = holder_at({from, 0}, name, Subtypes::Included)) return found;
  }
  return plan_.renames.first({}, name, editor_.types(), Subtypes::Included) ? nullptr : stored;
}

// The item after `work` that has the last word on a stored entity, or nullptr.
UpsertWork* Identities::later_work_on(const Record& record, const Work& work) {
  if (last_work_by_guid_.empty()) {
    for (Work& each : work_) {
      if (each.item.guid) last_work_by_guid_[*each.item.guid] = &each;
    }
  }
  const auto found = last_work_by_guid_.find(record.guid);
  return found != last_work_by_guid_.end() && found->second > &work ? found->second : nullptr;
}

// An export shows a table that was dropped or renamed, and its namesake, in either order.
void Identities::free_names_for(const Work& work, const Guid& guid) {
  for (const UniqueValue& value : work.item.name.values) {
    const Record* holder = match_unique(graph_, editor_.types(), {work.item.name.type, {&value, 1}},
                                        Subtypes::Excluded);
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

void Identities::identify(Work& work) {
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

Bytes Identities::with_values(Bytes fields, std::span<const UniqueValue> values) {
  for (const auto& [attribute, value, key] : values) {
    if (graph::find_field(fields, attribute->symbol) == value) continue;
    fields = arena_.copy(graph::with_field(fields, attribute->symbol, value));
  }
  return fields;
}

const Record& Identities::create(const UniqueName& name, std::optional<Guid> guid, bool deleted,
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

void Identities::save(Work& work, const Record& record) {
  if (record == *work.record) return;
  for (const types::Attribute* attribute : editor_.type_of(record).unique_attributes) {
    const Bytes before = graph::find_field(work.record->attributes, attribute->symbol);
    if (work.record->deleted || before.empty() ||
        before == graph::find_field(record.attributes, attribute->symbol)) {
      continue;
    }
    plan_.renames.add(place_of(work), graph::unique_key(attribute->symbol, before, arena_), record);
  }
  if (work.effect == Effect::Unchanged && !same_but_for_provenance(record, *work.record)) {
    work.effect = Effect::Updated;
  }
  editor_.save(record);
}

void Identities::resolve(Work& work) {
  for (std::size_t i = 0; i < work.targets.size(); ++i) {
    const Reference& reference = work.item.references[i];
    try {
      const Record* target = reference.item ? work_[work.first_of_request + *reference.item].record
                             : reference.guid ? graph_.find(*reference.guid)
                                              : target_named(work, reference.name, work.targets[i]);
      if (target != nullptr || !reference.guid) work.targets[i] = target;
    } catch (const Error& error) {
      throw about(*reference.attribute, error.within(reference.id.describe()));
    }
  }
}

// Clients send unrelated entities all as "-1", which does no harm until a reference uses it.
void Identities::check_guid_is_clear(const Work& work) const {
  if (!work.item.twin) return;
  const Work& twin = work_[work.first_of_request + *work.item.twin];
  if (twin.item.is_referred_to && twin.record != work.record) {
    throw Error(Code::InvalidObjectId,
                cat("a reference to its guid ", in_quotes(work.item.input->guid),
                    " could also mean ", describe(editor_.type_of(*twin.record), *twin.record)),
                "Give each entity a temporary guid of its own.");
  }
}

void Identities::resolve_finally(Work& work) {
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

const Record* Identities::stand_in_for(const Reference& reference) {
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

void Identities::keep_unique_values(const Work& work, Record& record) {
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

}  // namespace metagraph::catalog
