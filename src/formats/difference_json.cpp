#include "metagraph/formats/difference_json.h"

#include <algorithm>
#include <map>

#include "metagraph/base/interrupt.h"
#include "metagraph/formats/entity_json.h"
#include "metagraph/formats/tag_json.h"
#include "metagraph/graph/values.h"
#include "metagraph/types/scalars.h"

namespace metagraph::formats {
namespace {

namespace extra = graph::extra;
using catalog::Attachment;
using catalog::Side;
using graph::Action;
using graph::Record;
using graph::StoredValue;
using graph::Symbol;
using graph::Tag;

std::map<Symbol, Bytes> by_name(Bytes fields) {
  std::map<Symbol, Bytes> values;
  for (ByteReader reader(fields); !reader.done();) {
    const Symbol name = graph::read_symbol(reader);
    values[name] = reader.sized();
  }
  return values;
}

Bytes extra_of(const Side& side, Symbol field) {
  return side.record ? graph::find_field(side.record->extras, field) : Bytes();
}

// Writes what one side of a difference has and the other has not. Values are read by their tags
// alone, since their types may have been deleted or replaced.
class SideWriter {
 public:
  SideWriter(const types::Registry& types, Arena& arena) : types_(types), arena_(arena) {}

  json::Value write(const graph::Event& event, const Side& side, const Side& other) {
    if (event.is_about_type()) return types::plain_json(side.definition, arena_);
    json::Object out(arena_);
    if (side.tagging) {
      const json::Value attributes = differing(side.tagging->attributes, {}, 1).value();
      out.add(
          "classifications",
          json::Array(arena_).add(write_tag(*side.tagging, attributes, types_, arena_)).value());
    } else if (event.action == Action::LabelsAdded || event.action == Action::LabelsDeleted) {
      add_extra(out, "labels", extra::kLabels, side, other);
    } else if (event.action == Action::BusinessAttributesUpdated) {
      add_extra(out, "businessAttributes", extra::kBusinessAttributes, side, other);
    } else {
      if (side.record) add_record(out, side, other);
      out.add_if_set("relationshipAttributes", references(event, side.edges));
    }
    return out.empty() ? json::Value() : out.value();
  }

 private:
  void add_record(json::Object& out, const Side& side, const Side& other) {
    const Record& record = *side.record;
    const Record rival = other.record.value_or(Record{.guid = record.guid});
    if (record.guid != rival.guid) out.add("guid", json::guid(record.guid, arena_));
    if (record.deleted != rival.deleted) out.add("status", status_of(record.deleted));
    if (record.incomplete != rival.incomplete) {
      out.add("isIncomplete", json::Value::boolean(record.incomplete));
    }
    add_extra(out, "customAttributes", extra::kCustomAttributes, side, other);
    if (extra_of(side, extra::kTagBlocks) != extra_of(other, extra::kTagBlocks)) {
      out.add("blockedPropagatedClassifications", write_blocks(record.extras, types_, arena_));
    }
    const json::Object attributes = differing(record.attributes, rival.attributes, 1);
    if (!attributes.empty()) out.add("attributes", attributes.value());
  }

  void add_extra(json::Object& out, std::string_view key, Symbol field, const Side& side,
                 const Side& other) {
    const Bytes stored = extra_of(side, field);
    if (side.record && stored != extra_of(other, field)) out.add(key, value(stored, 1));
  }

  json::Object differing(Bytes fields, Bytes others, int depth) {
    std::map<Symbol, Bytes> values = by_name(fields);
    std::map<Symbol, Bytes> rivals = by_name(others);
    for (const auto& [name, rival] : rivals) values.try_emplace(name);
    json::Object out(arena_);
    for (const auto& [name, stored] : values) {
      if (stored != rivals[name]) out.add(types_.symbols().name(name), value(stored, depth));
    }
    return out;
  }

  json::Value value(Bytes bytes, int depth) {
    json::check_depth(depth);
    checkpoint();
    const StoredValue stored(bytes);
    if (stored.tag() == Tag::Struct) return differing(stored.fields(), {}, depth + 1).value();
    if (stored.tag() == Tag::Reference) {
      return object_id(stored.reference().guid, stored.reference().type).value();
    }
    if (stored.tag() == Tag::Array) {
      json::Array array(arena_);
      for (const Bytes element : stored.elements()) array.add(value(element, depth + 1));
      return array.value();
    }
    if (stored.tag() != Tag::Map) return types::plain_json(bytes, arena_);
    json::Object map(arena_);
    for (const auto& [key, element] : stored.entries()) map.add(key, value(element, depth + 1));
    return map.value();
  }

  json::Object object_id(const Guid& guid, Symbol type) {
    json::Object out(arena_);
    return out.add("guid", json::guid(guid, arena_)).add("typeName", types_.symbols().name(type));
  }

  // The attribute that shows such edges, or else their label.
  std::string_view attribute_name(Symbol holder, const Attachment& attachment) const {
    if (const types::Type* type = types_.surviving(holder)) {
      for (const types::Attribute& attribute : type->attributes) {
        for (const types::Link& link : attribute.links) {
          if (link.label == attachment.edge.label &&
              (link.symmetric || link.direction == attachment.direction)) {
            return attribute.name();
          }
        }
      }
    }
    return types_.symbols().name(attachment.edge.label);
  }

  json::Value reference(const Attachment& attachment, Action action) {
    const graph::Edge& edge = attachment.edge;
    const graph::Event& far = *attachment.far;
    json::Object out = object_id(far.guid, far.type);
    if (far.qualified_name) out.add("qualifiedName", *far.qualified_name);
    if (edge.relationship == Symbol::None) return out.value();
    out.add("relationshipType", types_.symbols().name(edge.relationship));
    out.add("relationshipGuid", json::guid(edge.guid, arena_));
    if (!edge.attributes.empty()) {
      out.add("relationshipAttributes", differing(edge.attributes, {}, 1).value());
    }
    if (action == Action::RelationshipUpdated) {
      out.add("propagateTags", types::name_of(edge.propagation));
      const json::Value blocks = write_blocks(edge.extras, types_, arena_);
      if (!blocks.elements().empty()) out.add("blockedPropagatedClassifications", blocks);
    }
    return out.value();
  }

  json::Value references(const graph::Event& event, std::span<const Attachment> edges) {
    std::map<std::string_view, json::Array> by_attribute;
    for (const Attachment& attachment : edges) {
      checkpoint();
      by_attribute.try_emplace(attribute_name(event.type, attachment), arena_)
          .first->second.add(reference(attachment, event.action));
    }
    json::Object out(arena_);
    for (const auto& [name, array] : by_attribute) out.add(name, array.value());
    return out.empty() ? json::Value() : out.value();
  }

  const types::Registry& types_;
  Arena& arena_;
};

}  // namespace

DifferenceJson write_difference(const graph::Event& event, const catalog::Difference& difference,
                                const types::Registry& types, Arena& arena) {
  SideWriter writer(types, arena);
  return {writer.write(event, difference.before, difference.after),
          writer.write(event, difference.after, difference.before)};
}

}  // namespace metagraph::formats
