#include "metagraph/formats/entity_json.h"

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/flows.h"
#include "metagraph/catalog/records.h"
#include "metagraph/catalog/screen.h"
#include "metagraph/formats/extras_json.h"
#include "metagraph/formats/tag_json.h"
#include "metagraph/graph/values.h"
#include "metagraph/types/scalars.h"
#include "metagraph/types/value_json.h"

namespace metagraph::formats {
namespace {

namespace extra = graph::extra;
using catalog::LinkContent;
using catalog::Related;
using graph::Record;

json::Value text_or_null(std::optional<std::string_view> text) {
  return text ? json::Value::string(*text) : json::Value();
}

// A reference, an array or a map, of what `write` does not turn into null.
template <typename Write>
json::Value link_value(const LinkContent& content, Arena& arena, Write write) {
  if (catalog::is_single(*content.attribute)) {
    return content.related.empty() ? json::Value() : write(content.related.front());
  }
  if (content.attribute->type->kind == types::Kind::Map) {
    json::Object map(arena);
    // Of two edges under one key the last counts, and that must be the active one.
    for (const bool deleted : {true, false}) {
      for (const Related& related : content.related) {
        const graph::Edge& edge = *related.linked.edge;
        if (edge.deleted == deleted) map.add_if_set(edge.slot, write(related));
      }
    }
    return map.empty() ? json::Value() : map.value();
  }
  json::Array array(arena);
  for (const Related& related : content.related) {
    checkpoint();
    if (const json::Value value = write(related); !value.is_null()) array.add(value);
  }
  return array.value();
}

}  // namespace

json::Value EntityWriter::one(const catalog::Entities& entities,
                              const catalog::ReadOptions& options) {
  load_tags({&entities, 1});
  return json::Object(arena_)
      .add("entity", full(entities.requested.front(), options))
      .add("referredEntities", referred(entities, options))
      .value();
}

json::Value EntityWriter::many(const catalog::Entities& entities,
                               const catalog::ReadOptions& options) {
  load_tags({&entities, 1});
  json::Array requested(arena_);
  for (const catalog::Entity& entity : entities.requested) requested.add(full(entity, options));
  json::Object out(arena_);
  // As in Atlas, whose clients tell by the missing key that nothing was found.
  if (!entities.requested.empty()) out.add("entities", requested.value());
  return out.add("referredEntities", referred(entities, options)).value();
}

std::vector<json::Value> EntityWriter::exported(std::span<const catalog::Entities> documents) {
  load_tags(documents);
  const catalog::ReadOptions options{.is_export = true};
  std::vector<json::Value> written;
  for (const catalog::Entities& document : documents) {
    json::Object out(arena_, 2);
    out.add("entity", full(document.requested.front(), options));
    if (!document.owned.empty()) out.add("referredEntities", referred(document, options));
    written.push_back(out.value());
  }
  return written;
}

void EntityWriter::load_tags(std::span<const catalog::Entities> documents) {
  std::vector<const Record*> records;
  for (const catalog::Entities& document : documents) {
    for (const auto* list : {&document.requested, &document.owned}) {
      for (const catalog::Entity& entity : *list) records.push_back(entity.record);
    }
  }
  marks_.load(records, catalog::MarkReader::Terms::Left);
}

json::Value EntityWriter::referred(const catalog::Entities& entities,
                                   const catalog::ReadOptions& options) {
  json::Object by_guid(arena_, entities.owned.size());
  for (const catalog::Entity& entity : entities.owned) {
    by_guid.add(arena_.copy(entity.record->guid.to_string()),
                options.min_ext_info ? minimal(*entity.record) : full(entity, options));
  }
  return by_guid.value();
}

json::Value EntityWriter::full(const catalog::Entity& entity, const catalog::ReadOptions& options) {
  const Record& record = *entity.record;
  const types::Type& type = types_.at(record.type);
  json::Object attributes(arena_, type.attributes.size());
  json::Object relationships(arena_, entity.links.size());
  types::add_attributes(attributes, type, record.attributes, types_.symbols(), arena_);
  for (const LinkContent& content : entity.links) {
    const types::Attribute& attribute = *content.attribute;
    if (attribute.is_relationship()) {
      relationships.add(attribute.name(), link_value(content, arena_, [&](const Related& related) {
                          return related_object(related, options.is_export);
                        }));
    }
    if (!attribute.declared && !attribute.links.front().legacy) continue;
    attributes.add(
        attribute.name(), link_value(content, arena_, [&](const Related& related) {
          if (!attribute.declared && related.linked.edge->deleted && !related.far->deleted) {
            return json::Value();
          }
          json::Object id =
              object_id(*related.far, attribute.declared && !related.linked.lane.link->owned);
          // Unmarked, a removed reference would return when the entity is sent back.
          if (related.linked.edge->deleted) id.add("relationshipStatus", status_of(true));
          return id.value();
        }));
  }

  json::Object out = system_fields(record, entity.updated);
  out.add("attributes", attributes.value());
  if (!options.ignore_relationships) out.add("relationshipAttributes", relationships.value());
  if (options.is_export) add_blocks(out, record.extras);
  return out.add_if_set("businessAttributes", business_attributes(record)).value();
}

json::Value EntityWriter::minimal(const Record& record) {
  const types::Type& type = types_.at(record.type);
  json::Object attributes(arena_);
  for (const auto* shown : {&type.header_attributes, &type.schema_attributes}) {
    for (const types::Attribute* attribute : *shown) {
      attributes.add_if_set(attribute->name(), value_of(record, *attribute));
    }
  }
  return system_fields(record, record.updated).add("attributes", attributes.value()).value();
}

json::Object EntityWriter::system_fields(const Record& record, const graph::Stamp& updated) {
  checkpoint();
  const auto stored = [&](graph::Symbol field) {
    return types::plain_json(graph::find_field(record.extras, field), arena_);
  };
  json::Object out(arena_, 16);
  out.add("typeName", types_.at(record.type).name())
      .add("guid", json::guid(record.guid, arena_))
      .add("status", status_of(record.deleted))
      .add("isIncomplete", json::Value::boolean(record.incomplete))
      .add("version", json::integer(record.version, arena_))
      .add("labels", labels(record))
      .add_if_set("classifications", write_tags(marks_.of(record.id).tags, types_, arena_))
      .add_if_set("customAttributes", stored(extra::kCustomAttributes))
      .add_if_set("homeId", stored(extra::kHomeId))
      .add_if_set("isProxy", stored(extra::kIsProxy))
      .add_if_set("provenanceType", stored(extra::kProvenanceType));
  add_stamps(out, record.created, updated);
  return out;
}

void EntityWriter::add_stamps(json::Object& out, const graph::Stamp& created,
                              const graph::Stamp& updated) {
  out.add("createTime", json::integer(created.at, arena_));
  out.add("updateTime", json::integer(updated.at, arena_));
  if (!created.by.empty()) out.add("createdBy", created.by);
  if (!updated.by.empty()) out.add("updatedBy", updated.by);
}

json::Value EntityWriter::labels(const Record& record) {
  const Bytes stored = graph::find_field(record.extras, extra::kLabels);
  return stored.empty() ? json::Value::array({}) : types::plain_json(stored, arena_);
}

json::Value EntityWriter::business_attributes(const Record& record) {
  const json::Value values = write_business_attributes(record, types_, arena_);
  return values.members().empty() ? json::Value() : values;
}

json::Value EntityWriter::value_of(const Record& record, const types::Attribute& attribute) {
  return types::value_json(*attribute.type, graph::find_field(record.attributes, attribute.symbol),
                           types_.symbols(), arena_);
}

json::Value EntityWriter::attributes(const Record& record) {
  const types::Type& type = types_.at(record.type);
  json::Object out(arena_, type.attributes.size());
  types::add_attributes(out, type, record.attributes, types_.symbols(), arena_);
  return out.value();
}

json::Object EntityWriter::object_id(const Record& record, bool with_unique_attributes) {
  const types::Type& type = types_.at(record.type);
  json::Object out(arena_, with_unique_attributes ? 4 : 10);
  out.add("guid", json::guid(record.guid, arena_)).add("typeName", type.name());
  if (!with_unique_attributes) return out;
  json::Object unique(arena_, 1);
  for (const types::Attribute* attribute : type.unique_attributes) {
    unique.add_if_set(attribute->name(), value_of(record, *attribute));
  }
  if (!unique.empty()) out.add("uniqueAttributes", unique.value());
  return out;
}

// A block names its source by vertex, which means nothing in another catalog.
void EntityWriter::add_blocks(json::Object& out, Bytes extras) {
  std::vector<graph::Block> blocks = graph::blocks_in(extras);
  if (blocks.empty()) return;
  for (auto& [type, source] : blocks) {
    if (!source) continue;
    for (const Record& record :
         catalog::surviving_records(session_.store(), {&*source, 1}, arena_)) {
      source = {record.guid};
    }
  }
  out.add("blockedPropagatedClassifications",
          write_blocks(graph::with_blocks({}, blocks), types_, arena_));
}

json::Value EntityWriter::related_object(const Related& related, bool is_export) {
  const graph::Edge& edge = *related.linked.edge;
  const Record& far = *related.far;
  const types::Type& far_type = types_.at(far.type);
  const types::Type& relationship = edge.relationship == graph::Symbol::None
                                        ? *related.linked.lane.link->relationship
                                        : types_.at(edge.relationship);
  json::Object details(arena_, 2);
  details.add("typeName", relationship.name());
  if (!relationship.attributes.empty()) details.add("attributes", relationship_attributes(edge));
  json::Object out = object_id(far, false);
  if (is_export) {
    add_blocks(out, edge.extras);
    if (edge.propagation != catalog::default_propagation(*related.linked.lane.link)) {
      out.add("propagateTags", types::name_of(edge.propagation));
    }
  }
  return out.add("entityStatus", status_of(far.deleted))
      .add_if_set("displayText", text_or_null(catalog::display_text(far_type, far)))
      .add_if_set("qualifiedName", text_or_null(catalog::qualified_name(far_type, far)))
      .add("relationshipType", relationship.name())
      .add("relationshipGuid", json::guid(edge.guid, arena_))
      .add("relationshipStatus", status_of(edge.deleted))
      .add("relationshipAttributes", details.value())
      .value();
}

void EntityWriter::load_headers(std::span<const Record> records) {
  std::vector<const Record*> pointers;
  for (const Record& record : records) pointers.push_back(&record);
  marks_.load(pointers, catalog::MarkReader::Terms::Read);
}

void EntityWriter::add_marks(json::Object& header, const catalog::Marks& marks) {
  if (marks.tags.empty() && marks.terms.empty()) {
    const json::Value none = json::Value::array({});
    header.add("classificationNames", none).add("meaningNames", none).add("meanings", none);
    return;
  }
  json::Array tag_names(arena_);
  for (const catalog::HeldTag& tag : marks.tags) {
    if (tag.is_shown) tag_names.add(json::Value::string(types_.at(tag.tagging->id.type).name()));
  }
  json::Array term_names(arena_);
  json::Array terms(arena_);
  for (const auto& [edge, term] : marks.terms) {
    const json::Value name = text_or_null(catalog::name_of(types_.at(term.type), term));
    json::Object meaning(arena_);
    for (const auto& [key, value] : relationship_attributes(edge).members())
      meaning.add_if_set(key, value);
    meaning.add("termGuid", json::guid(term.guid, arena_))
        .add("relationGuid", json::guid(edge.guid, arena_));
    terms.add(meaning.add_if_set("displayText", name).value());
    term_names.add(name);
  }
  header.add("classificationNames", tag_names.value())
      .add("meaningNames", term_names.value())
      .add("meanings", terms.value());
}

json::Value EntityWriter::header(const Record& record) {
  checkpoint();
  const types::Type& type = types_.at(record.type);
  json::Object attributes(arena_, type.header_attributes.size());
  for (const types::Attribute* attribute : type.header_attributes) {
    const json::Value value = value_of(record, *attribute);
    attributes.add(attribute->name(), value.is_null() ? json::Value::string("") : value);
  }
  json::Object out(arena_, 10);
  add_marks(out, marks_.of(record.id));
  return out.add("typeName", type.name())
      .add("guid", json::guid(record.guid, arena_))
      .add("status", status_of(record.deleted))
      .add("attributes", attributes.value())
      .add_if_set("displayText", text_or_null(catalog::display_text(type, record)))
      .add("isIncomplete", json::Value::boolean(record.incomplete))
      .add("labels", labels(record))
      .value();
}

json::Value EntityWriter::header_with_tags(const Record& record) {
  const json::Value tags = write_tags(marks_.of(record.id).tags, types_, arena_);
  return json::with_member(header(record), "classifications",
                           tags.is_null() ? json::Value::array({}) : tags, arena_);
}

json::Value EntityWriter::headers(std::span<const Record> records) {
  if (records.empty()) return {};
  json::Array array(arena_);
  for (const Record& record : records) array.add(header(record));
  return array.value();
}

json::Value EntityWriter::mutations(const catalog::Mutations& mutations) {
  // As in Atlas, the header of a new entity has no tags or terms yet.
  std::vector<Record> shown = mutations.updated;
  if (catalog::Screen* screen = catalog::hiding_screen(session_)) {
    std::erase_if(shown, [&](const Record& record) { return !screen->sees(record.id); });
  }
  load_headers(shown);
  load_headers(mutations.deleted);
  const json::Value updated = headers(shown);
  json::Object mutated(arena_);
  mutated.add_if_set("CREATE", headers(mutations.created))
      .add_if_set(mutations.partial ? "PARTIAL_UPDATE" : "UPDATE", updated)
      .add_if_set("DELETE", headers(mutations.deleted))
      .add_if_set("PURGE", headers(mutations.purged));
  json::Object assignments(arena_, mutations.assignments.size());
  for (const auto& [sent, guid] : mutations.assignments) {
    assignments.add(sent, json::guid(guid, arena_));
  }

  json::Object out(arena_);
  if (!mutated.empty()) out.add("mutatedEntities", mutated.value());
  if (mutations.partial) out.add_if_set("partialUpdatedEntities", updated);
  if (mutations.is_upsert) out.add("guidAssignments", assignments.value());
  return out.value();
}

json::Value EntityWriter::relationship_attributes(const graph::Edge& edge) {
  json::Object out(arena_);
  if (edge.relationship != graph::Symbol::None) {
    types::add_attributes(out, types_.at(edge.relationship), edge.attributes, types_.symbols(),
                          arena_);
  }
  return out.value();
}

void EntityWriter::add_crossing_tags(json::Object& out, const catalog::Relationship& relationship) {
  const graph::Edge& edge = relationship.edge;
  json::Array crossing(arena_);
  json::Array blocked(arena_);
  std::set<graph::TagId> met;
  for (const graph::Direction direction : {graph::Direction::Out, graph::Direction::In}) {
    if (!catalog::carries_tags(edge, direction)) continue;
    const Record& near = direction == graph::Direction::Out ? relationship.from : relationship.to;
    marks_.load(std::array{&near}, catalog::MarkReader::Terms::Left);
    for (const catalog::HeldTag& tag : marks_.of(near.id).tags) {
      const graph::TagId& id = tag.tagging->id;
      if (!tag.tagging->spreads()) continue;
      const bool is_blocked = graph::is_blocked(edge.extras, id);
      if ((is_blocked || !graph::is_blocked(near.extras, id)) && met.insert(id).second) {
        (is_blocked ? blocked : crossing).add(write_tag(*tag.tagging, types_, arena_));
      }
    }
  }
  out.add("propagatedClassifications", crossing.value())
      .add("blockedPropagatedClassifications", blocked.value());
}

json::Object EntityWriter::relationship_header(const catalog::Relationship& relationship) {
  const graph::Edge& edge = relationship.edge;
  json::Object out(arena_, 16);
  out.add("typeName", types_.at(edge.relationship).name())
      .add("guid", json::guid(edge.guid, arena_))
      .add("attributes", relationship_attributes(edge))
      .add("end1", object_id(relationship.from, true).value())
      .add("end2", object_id(relationship.to, true).value())
      .add("label", types_.symbols().name(edge.label))
      .add("propagateTags", types::name_of(edge.propagation))
      .add("status", status_of(edge.deleted));
  return out;
}

json::Value EntityWriter::relationship(const catalog::Relationship& relationship) {
  const graph::Edge& edge = relationship.edge;
  json::Object out = relationship_header(relationship);
  out.add("version", json::integer(edge.version, arena_))
      .add("provenanceType", json::Value::number("0"));
  add_crossing_tags(out, relationship);
  add_stamps(out, edge.created, edge.updated);
  return out.value();
}

json::Value EntityWriter::with_ext_info(const catalog::Relationship& relationship, bool extended) {
  json::Object out(arena_);
  out.add("relationship", this->relationship(relationship));
  if (!extended) return out.value();
  json::Object ends(arena_);
  load_headers(std::array{relationship.from, relationship.to});
  for (const Record* end : {&relationship.from, &relationship.to}) {
    ends.add(arena_.copy(end->guid.to_string()), header(*end));
  }
  return out.add("referredEntities", ends.value()).value();
}

}  // namespace metagraph::formats
