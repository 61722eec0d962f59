#include "metagraph/catalog/openlineage_writer.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/deletion.h"
#include "metagraph/catalog/link_wishes.h"
#include "metagraph/catalog/lookup.h"
#include "metagraph/catalog/openlineage_additions.h"
#include "metagraph/catalog/openlineage_extras.h"
#include "metagraph/catalog/records.h"

namespace metagraph::catalog::openlineage {
namespace {

using graph::Record;
using graph::VertexId;

[[noreturn]] void throw_missing(std::string_view part) {
  throw Error(Code::ModelMissing,
              cat("the tenant lacks ", in_quotes(part), R"( of the model "openlineage")"),
              "Add the model with metagraph.add_models('{openlineage}').");
}

const types::Type& required(const types::Registry& types, std::string_view name) {
  const types::Type* type = types.find(name);
  if (type == nullptr) throw_missing(name);
  return *type;
}

UniqueName unique_name(const types::Type& type, std::string_view name, Arena& arena) {
  const json::Member member{"qualifiedName", json::Value::string(name)};
  return {&type, unique_values(type, json::Value::object({&member, 1}), arena)};
}

}  // namespace

Model::Model(const types::Registry& types)
    : dataset(required(types, "openlineage_dataset")),
      field(required(types, "openlineage_field")),
      job(required(types, "openlineage_job")),
      column_lineage(required(types, "openlineage_column_lineage")) {}

void Writer::load_names(const types::Type& type, std::span<const std::string_view> names) {
  std::vector<UniqueName> unique;
  for (const std::string_view name : names) {
    checkpoint();
    unique.push_back(unique_name(type, name, editor_.arena()));
  }
  load_unique_names(editor_.graph(), unique);
}

const Record* Writer::named(const types::Type& type, std::string_view name) {
  return match_unique(editor_.graph(), editor_.types(), unique_name(type, name, editor_.arena()));
}

const Record* Writer::find(Bytes guid_text) {
  const std::optional<Guid> guid = Guid::parse(guid_text);
  return guid ? editor_.graph().find(*guid) : nullptr;
}

Bytes Writer::guid_text(const Record& record) const {
  return editor_.arena().copy(record.id.first_guid.to_string());
}

std::string_view Writer::text(const Record& record, std::string_view attribute) const {
  return text_of(editor_.type_of(record).attribute(attribute), record).value_or("");
}

const types::Attribute& Writer::attribute_of(const Record& record, std::string_view name) const {
  const types::Attribute* attribute = editor_.type_of(record).attribute(name);
  if (attribute == nullptr || attribute->links.empty()) throw_missing(name);
  return *attribute;
}

Records Writer::linked(const Record& holder, std::string_view attribute, bool deleted) {
  std::vector<VertexId> ids;
  for (const LinkedEdge& each :
       editor_.edges_of(holder, attribute_of(holder, attribute), deleted)) {
    ids.push_back(each.far());
  }
  editor_.graph().load_records(ids);
  Records records;
  for (const VertexId& id : ids) records.push_back(&editor_.graph().record(id));
  return records;
}

std::set<VertexId> Writer::added(const Record& holder, std::string_view attribute) {
  std::set<VertexId> ids;
  for (const LinkedEdge& each : editor_.edges_of(holder, attribute_of(holder, attribute))) {
    if (is_addition(*each.edge)) ids.insert(each.far());
  }
  return ids;
}

RecordsByName Writer::parts(const Record& owner, std::string_view attribute, std::string_view key) {
  RecordsByName found;
  for (const Record* part : linked(owner, attribute)) {
    if (!part->deleted) found.emplace(text(*part, key), part);
  }
  return found;
}

RecordsByName Writer::keep_parts(const Record& owner, std::string_view attribute,
                                 std::string_view key, const std::set<std::string_view>& wanted) {
  RecordsByName kept = parts(owner, attribute, key);
  const std::set<VertexId> additions = added(owner, attribute);
  std::erase_if(kept, [&](const auto& part) {
    if (wanted.contains(part.first) || additions.contains(part.second->id)) return false;
    retire(*part.second);
    return true;
  });
  if (std::ranges::all_of(wanted, [&](auto each) { return kept.contains(each); })) return kept;
  for (const Record* former : linked(owner, attribute, true)) {
    checkpoint();
    if (!former->deleted || !wanted.contains(text(*former, key))) continue;
    const Record*& part = kept.try_emplace(text(*former, key), former).first->second;
    if (part->deleted && part->updated.at < former->updated.at) part = former;
  }
  return kept;
}

// Not by versions, which are counted only at the commit.
std::string Writer::state_of(const Record& owner, std::string_view attribute) {
  Records records = linked(owner, attribute);
  std::erase_if(records, [&](const Record* part) { return retired_.contains(part->id); });
  std::ranges::sort(records, {}, &Record::id);
  records.push_back(&owner);
  std::string state;
  for (const Record* record : records) {
    put_signed(state += record->id.bytes(), record->updated.at);
    put_sized(state, record->updated.by);
    put_sized(state, record->attributes);
  }
  return state;
}

void Writer::save(Record record) {
  record.updated = editor_.stamp();
  editor_.graph().require_lock(record.id, kcv::LockMode::Edit);
  editor_.save(record);
}

const Record& Writer::put(const types::Type& type, const Record* stored, json::Value attributes) {
  checkpoint();
  const Record before = stored != nullptr ? *stored : Record{.type = type.symbol};
  Record record = before;
  record.deleted = record.incomplete = false;
  record.attributes = editor_.arena().copy(
      types::ValueEncoder().fields(type, attributes, before.attributes, stored == nullptr));
  if (stored != nullptr && record == before) return *stored;

  // The holder may be about to move on, as when two datasets swap names.
  const UniqueName name = unique_name(type, attributes["qualifiedName"].text(), editor_.arena());
  const Record* holder = match_unique(editor_.graph(), editor_.types(), name, Subtypes::Excluded);
  const bool displaces = holder != nullptr && holder != stored;
  if (displaces) editor_.graph().release(name.values[0].key, holder->id);
  if (stored == nullptr) {
    record.created = record.updated = editor_.stamp();
    stored = &editor_.create(record, std::nullopt);
  } else {
    save(record);
    if (before.deleted) restore_additions(editor_, *stored, before.updated);
  }
  if (displaces) displaced_.push_back({holder, stored});
  return *stored;
}

void Writer::link(const Record& holder, std::string_view attribute, const Records& targets,
                  Others others) {
  const types::Attribute& linking = attribute_of(holder, attribute);
  std::set<VertexId> missing;
  for (const Record* target : targets) missing.insert(target->id);
  bool has_changed = false;
  std::map<VertexId, Bytes> blocks;
  for (const LinkedEdge& each : editor_.edges_of(holder, linking)) {
    if (missing.erase(each.far()) > 0 || others == Others::Stay || is_addition(*each.edge))
      continue;
    Bytes& inherited = blocks[heir_of(each.far())];
    inherited = with_blocks_of(each.edge->extras, inherited, editor_.arena());
    editor_.delete_edge(*each.edge);
    has_changed = true;
  }
  for (const Record* target : targets) {
    checkpoint();
    if (missing.erase(target->id) == 0) continue;
    graph::Edge edge =
        editor_.draft_edge(holder, choose_link(linking, {}, editor_.type_of(*target)), *target);
    edge.guid = editor_.graph().new_edge_guid(edge.from, edge.to);
    edge.extras = blocks[target->id];
    editor_.graph().add_edge(edge);
    has_changed = true;
  }
  if (has_changed) save(holder);
}

void Writer::hand_over(const Record& from, const Record& to) {
  Leftovers left;
  const Record enriched = move_additions(editor_, from, to, left);
  if (enriched != to) save(enriched);
  heirs_[from.id] = to.id;
  warn(from, to, left);
}

VertexId Writer::heir_of(VertexId id) const {
  const auto found = heirs_.find(id);
  return found == heirs_.end() ? id : found->second;
}

void Writer::abandon(const Record& field, const Record& dataset) {
  warn(field, dataset, additions_of(editor_, field));
}

void Writer::warn(const Record& from, const Record& to, std::span<const std::string> left) {
  if (left.empty()) return;
  std::string list;
  for (const std::string& each : left) list += cat(list.empty() ? "" : ", ", each);
  warnings_.push_back(cat(describe(editor_.type_of(from), from), " is deleted, and ",
                          describe(editor_.type_of(to), to), " has no place for its ", list));
}

Mutations Writer::finish() {
  for (const auto& [holder, successor] : displaced_) {
    if (text(*holder, "qualifiedName") == text(*successor, "qualifiedName") &&
        retired_.insert(holder->id).second) {
      hand_over(*holder, *successor);
    }
  }
  Mutations mutations{.deleted =
                          plan_delete(editor_, std::vector(retired_.begin(), retired_.end()))};
  for (const auto& [before, after] : editor_.graph().changed_records()) {
    if (after == nullptr || after->deleted) continue;
    (before == nullptr || before->deleted ? mutations.created : mutations.updated)
        .push_back(*after);
  }
  return mutations;
}

}  // namespace metagraph::catalog::openlineage
