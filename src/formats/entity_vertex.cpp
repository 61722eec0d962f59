#include "metagraph/formats/entity_vertex.h"

#include <map>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/entity_reader.h"
#include "metagraph/catalog/marks.h"
#include "metagraph/catalog/records.h"
#include "metagraph/formats/entity_json.h"
#include "metagraph/formats/property_key.h"
#include "metagraph/formats/tag_json.h"
#include "metagraph/graph/reader.h"
#include "metagraph/graph/values.h"
#include "metagraph/types/scalars.h"
#include "metagraph/types/value_json.h"

namespace metagraph::formats {
namespace {

namespace extra = graph::extra;
using graph::Record;
using graph::StoredValue;
using types::Attribute;
using types::Kind;

// A vertex that is being written.
struct Vertex {
  explicit Vertex(Arena& arena) : properties(arena), edges(arena) {}

  json::Object properties;
  json::Array edges;
};

using Place = json::Member;

class VertexWriter {
 public:
  VertexWriter(catalog::Session& session, const catalog::Entity& entity, Arena& arena)
      : types_(session.types()),
        reader_(session.store(), arena),
        marks_(session, arena),
        entity_(entity),
        record_(*entity.record),
        arena_(arena) {}

  json::Value write() {
    const types::Type& type = types_.at(record_.type);
    Vertex vertex = start(type, record_.attributes, 1);
    json::Array ancestors(arena_);
    for (const types::Type* ancestor : type.ancestors)
      ancestors.add(json::Value::string(ancestor->name()));
    vertex.properties.add("__guid", json::guid(record_.guid, arena_))
        .add("__superTypeNames", ancestors.value())
        .add("__version", json::integer(record_.version, arena_));
    if (record_.incomplete) vertex.properties.add("__isIncomplete", json::Value::number("1"));
    add_extras(vertex.properties, type);
    add_stored_edges(vertex.edges);
    add_tags(vertex);
    return finish(vertex).add("id", json::guid(record_.id.first_guid, arena_)).value();
  }

 private:
  // What the vertices of entities and of structs have in common.
  Vertex start(const types::Type& type, Bytes fields, int depth) {
    json::check_depth(depth);
    checkpoint();
    Vertex vertex(arena_);
    vertex.properties.add("__typeName", type.name());
    add_state(vertex.properties, record_.deleted, record_.created, record_.updated);
    for (const Attribute& attribute : type.attributes) {
      const Bytes value = graph::find_field(fields, attribute.symbol);
      if (value.empty()) continue;
      const types::DataType& held =
          attribute.type->element != nullptr ? *attribute.type->element : *attribute.type;
      if (held.kind == Kind::Struct) {
        add_struct_edges(vertex.edges, attribute, value, depth);
      } else {
        add_property(vertex.properties, attribute, value);
      }
    }
    return vertex;
  }

  json::Object finish(const Vertex& vertex) {
    return json::Object(arena_)
        .add("properties", vertex.properties.value())
        .add("edges", vertex.edges.value());
  }

  void add_state(json::Object& properties, bool deleted, const graph::Stamp& created,
                 const graph::Stamp& updated) {
    properties.add("__state", status_of(deleted))
        .add("__timestamp", json::integer(created.at, arena_))
        .add("__modificationTimestamp", json::integer(updated.at, arena_))
        .add("__createdBy", created.by)
        .add("__modifiedBy", updated.by);
  }

  std::string_view key(const Attribute& attribute, std::string_view marker) {
    const std::string& name = attribute.name();
    const bool is_qualified = name.find('.') != std::string::npos;
    return arena_.copy(property_key(
        is_qualified ? cat(marker, name) : cat(attribute.declarer->name(), '.', marker, name)));
  }

  void add_property(json::Object& properties, const Attribute& attribute, Bytes stored) {
    json::Value value = types::value_json(*attribute.type, stored, types_.symbols(), arena_);
    if (attribute.soft_reference) value = soft_text(*attribute.type, value);
    const bool is_plain_string =
        attribute.type->kind == Kind::String && attribute.def->index_type == "STRING";
    properties.add(key(attribute, is_plain_string ? "__s_" : ""), value);
    if (attribute.def->is_unique && !record_.deleted) properties.add(key(attribute, "__u_"), value);
  }

  json::Value soft_text(const types::DataType& type, json::Value value) {
    if (value.is_null()) return value;
    if (type.kind == Kind::Reference) {
      return json::copied(cat(value["typeName"].text(), ':', value["guid"].text()), arena_);
    }
    json::Array array(arena_);
    json::Object map(arena_);
    for (const json::Value element : value.elements()) array.add(soft_text(*type.element, element));
    for (const auto& [name, member] : value.members())
      map.add(name, soft_text(*type.element, member));
    return value.is_array() ? array.value() : map.value();
  }

  void add_struct_edges(json::Array& edges, const Attribute& attribute, Bytes stored, int depth) {
    const types::DataType& type = *attribute.type;
    const types::Type& held = *(type.element != nullptr ? type.element : &type)->named;
    const auto add = [&](Bytes value, std::string_view place_key, json::Value place) {
      if (value.empty()) return;
      json::Object properties(arena_);
      add_state(properties, false, record_.created, record_.updated);
      edges.add(edge_json(arena_.copy(cat("__", key(attribute, ""))), graph::Direction::Out,
                          properties.add_if_set(place_key, place).value(), held,
                          finish(start(held, StoredValue(value).fields(), depth + 1)).value()));
    };
    if (type.kind == Kind::Array) {
      std::int64_t index = 0;
      for (const Bytes element : StoredValue(stored).elements()) {
        add(element, "__index", json::integer(index++, arena_));
      }
    } else if (type.kind == Kind::Map) {
      for (const auto& [name, value] : StoredValue(stored).entries()) {
        add(value, "__key", json::Value::string(name));
      }
    } else {
      add(stored, {}, {});
    }
  }

  json::Value edge_json(std::string_view label, graph::Direction direction, json::Value properties,
                        const types::Type& far_type, json::Value far) {
    return json::Object(arena_)
        .add("label", label)
        .add("direction", direction == graph::Direction::Out ? "OUT" : "IN")
        .add("properties", properties)
        .add("typeName", far_type.name())
        .add("vertex", far)
        .value();
  }

  void add_extras(json::Object& properties, const types::Type& type) {
    const auto stored = [&](graph::Symbol field) {
      return types::plain_json(graph::find_field(record_.extras, field), arena_);
    };
    properties.add_if_set("__homeId", stored(extra::kHomeId))
        .add_if_set("__isProxy", stored(extra::kIsProxy))
        .add_if_set("__provenanceType", stored(extra::kProvenanceType))
        .add_if_set("__historicalGuids", stored(extra::kHistoricalGuids));
    if (const json::Value custom = stored(extra::kCustomAttributes); !custom.is_null()) {
      properties.add("__customAttributes", arena_.copy(json::dump(custom)));
    }
    add_blocks(properties, record_.extras);
    std::string labels;
    for (const json::Value label : stored(extra::kLabels).elements())
      labels += cat('|', label.text());
    if (!labels.empty()) properties.add("__labels", arena_.copy(labels + '|'));
    catalog::for_each_business_metadata(type, record_, [&](std::string_view, const auto& values) {
      for (const auto& [attribute, value] : values) add_property(properties, *attribute, value);
    });
  }

  void add_tags(Vertex& vertex) {
    marks_.load(std::array{&record_}, catalog::MarkReader::Terms::Left);
    for (const bool direct : {true, false}) {
      json::Array names(arena_);
      std::string joined;
      for (const auto& [tagging, is_direct, is_shown] : marks_.of(record_.id).tags) {
        if (!is_shown || is_direct != direct) continue;
        const types::Type& type = types_.at(tagging->id.type);
        names.add(json::Value::string(type.name()));
        joined += cat('|', type.name());
        json::Object properties(arena_);
        add_state(properties, record_.deleted, tagging->created, tagging->updated);
        properties.add("__name", type.name()).add("__isPropagated", json::Value::boolean(!direct));
        vertex.edges.add(edge_json("classifiedAs", graph::Direction::Out, properties.value(), type,
                                   tag_vertex(*tagging, type)));
      }
      if (names.empty()) continue;
      vertex.properties.add(direct ? "__traitNames" : "__propagatedTraitNames", names.value())
          .add(direct ? "__classificationNames" : "__propagatedClassificationNames",
               arena_.copy(joined + '|'));
    }
  }

  json::Value tag_vertex(const graph::Tagging& tagging, const types::Type& type) {
    Vertex vertex = start(type, tagging.attributes, 1);
    add_state(vertex.properties, false, tagging.created, tagging.updated);
    vertex.properties.add("__entityGuid", json::guid(tagging.source_guid, arena_))
        .add("__entityStatus", status_of(tagging.source_state))
        .add("__propagate", json::Value::boolean(tagging.propagates))
        .add("__removePropagations", json::Value::boolean(tagging.leaves_with_source));
    if (!tagging.periods.empty()) {
      vertex.properties.add("__validityPeriods",
                            arena_.copy(json::dump(types::plain_json(tagging.periods, arena_))));
    }
    return finish(vertex).value();
  }

  void add_blocks(json::Object& properties, Bytes extras) {
    const json::Value blocks = write_blocks(extras, types_, arena_);
    if (!blocks.elements().empty()) properties.add("blockedPropagatedClassifications", blocks);
  }

  void add_stored_edges(json::Array& out) {
    std::map<std::pair<Guid, graph::Direction>, Place> places = places_of_edges();
    for (const bool deleted : {false, true}) {
      const graph::EdgeQuery query{.vertex = record_.id, .deleted = deleted};
      const std::span<const graph::Edge> edges = reader_.edges({&query, 1})[0];
      const std::span<const graph::EdgeEnd> ends = reader_.edge_ends({&query, 1})[0];
      std::vector<graph::VertexId> far_ids;
      for (const graph::EdgeEnd& end : ends) far_ids.push_back(end.far);
      const std::span<const Record> far = reader_.records(far_ids);
      for (std::size_t i = 0; i < edges.size(); ++i) {
        out.add(edge_json(types_.symbols().name(edges[i].label), ends[i].direction,
                          edge_properties(edges[i], places[{edges[i].guid, ends[i].direction}]),
                          types_.at(far[i].type), json::guid(far[i].guid, arena_)));
      }
    }
  }

  // Where each edge stands in an array or map of this entity.
  std::map<std::pair<Guid, graph::Direction>, Place> places_of_edges() {
    std::map<std::pair<Guid, graph::Direction>, Place> places;
    for (const catalog::LinkContent& content : entity_.links) {
      if (catalog::is_single(*content.attribute)) continue;
      std::int64_t index = 0;
      for (const auto& [linked, far] : content.related) {
        places[{linked.edge->guid, linked.lane.direction}] =
            content.attribute->type->kind == Kind::Map
                ? Place{"__key", json::Value::string(linked.edge->slot)}
                : Place{"__index", json::integer(index++, arena_)};
      }
    }
    return places;
  }

  json::Value edge_properties(const graph::Edge& edge, const Place& place) {
    checkpoint();
    json::Object properties(arena_);
    add_state(properties, edge.deleted, edge.created, edge.updated);
    properties.add_if_set(place.key, place.value);
    if (edge.relationship == graph::Symbol::None) return properties.value();
    const types::Type& type = types_.at(edge.relationship);
    properties.add("_r__guid", json::guid(edge.guid, arena_))
        .add("__typeName", type.name())
        .add("_r__typeName", type.name())
        .add("__version", json::integer(edge.version, arena_))
        .add("__provenanceType", json::Value::number("0"))
        .add("tagPropagation", types::name_of(edge.propagation));
    add_blocks(properties, edge.extras);
    for (const Attribute& attribute : type.attributes) {
      const Bytes value = graph::find_field(edge.attributes, attribute.symbol);
      if (!value.empty()) add_property(properties, attribute, value);
    }
    return properties.value();
  }

  const types::Registry& types_;
  graph::Reader reader_;
  catalog::MarkReader marks_;
  const catalog::Entity& entity_;
  const Record& record_;
  Arena& arena_;
};

}  // namespace

json::Value write_entity_vertex(catalog::Session& session, const Guid& guid, Arena& arena) {
  const catalog::Entities read =
      catalog::read_entities(session, {&guid, 1}, {.min_ext_info = true}, arena);
  return VertexWriter(session, read.requested.front(), arena).write();
}

}  // namespace metagraph::formats
