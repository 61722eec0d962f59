#include "metagraph/catalog/relationships.h"

#include "metagraph/base/text.h"
#include "metagraph/catalog/editor.h"
#include "metagraph/catalog/lookup.h"
#include "metagraph/catalog/records.h"
#include "metagraph/catalog/tagging.h"

namespace metagraph::catalog {
namespace {

using graph::Edge;
using graph::Propagation;
using graph::Record;

const Edge& require_edge(graph::Workspace& graph, const Guid& guid) {
  const Edge* edge = graph.shown_relationship(guid);
  if (edge == nullptr) {
    throw Error(Code::RelationshipNotFound, cat("no relationship has the guid ", guid.to_string()));
  }
  return *edge;
}

Relationship with_ends(graph::Workspace& graph, const Edge& edge) {
  graph.load_records(std::array{edge.from, edge.to});
  return {edge, graph.record(edge.from), graph.record(edge.to)};
}

const Record& require_end(Editor& editor, const RelationshipInput& input, std::size_t end) {
  const std::optional<types::ObjectId>& id = input.ends[end];
  const Record* record = id ? find_object(editor.graph(), editor.types(), *id) : nullptr;
  if (record == nullptr) {
    throw Error(
        Code::RelationshipEndNotFound,
        cat("end", end + 1, id ? cat(": ", id->describe(), " does not exist") : " is missing"));
  }
  return *record;
}

// Sets what an input may set. `forward` tells whether its first end is the edge's source.
void apply_input(Editor& editor, const RelationshipInput& input, bool forward, bool is_new,
                 Omissions& omissions, Edge& edge) {
  const types::Type& type = editor.types().at(edge.relationship);
  if (input.propagation) {
    const Propagation by_default = default_propagation(type.end_links[0]);
    edge.propagation = forward ? *input.propagation : reversed(*input.propagation);
    if (edge.propagation != Propagation::None && edge.propagation != by_default &&
        by_default != Propagation::Both) {
      throw Error(Code::InvalidPropagation,
                  cat("propagateTags cannot be ", types::name_of(*input.propagation), " where ",
                      type.name(), " has ", types::name_of(type.def.propagate_tags)));
    }
  }
  try {
    types::ValueEncoder encoder({.partial = !is_new, .ignored = &omissions.attributes});
    edge.attributes =
        editor.arena().copy(encoder.fields(type, input.attributes, edge.attributes, is_new));
  } catch (const Error& error) {
    if (ends_the_call(error)) throw;
    throw Error(Code::InvalidRelationshipValue, cat(type.name(), ": ", error.message()),
                error.hint());
  }
}

// Throws if `holder` has an edge to `far` already, or to anything if it can have only one.
void check_end_is_free(Editor& editor, const types::Link& link, const Record& holder,
                       const Record& far) {
  const types::Type& relationship = *link.relationship;
  const types::Type& type = editor.type_of(holder);
  const std::string& end_name = relationship.def.ends[link.end].name;
  const types::Attribute* attribute = type.attribute(end_name);
  // Another attribute may hide the end.
  const bool shown = attribute != nullptr && attribute->is_relationship();
  const bool single = shown && is_single(*attribute);
  // Writers from the two ends of a symmetric relationship would not meet at any cell.
  if (single || link.symmetric) editor.graph().require_lock(holder.id, kcv::LockMode::Edit);
  for (const Lane& lane :
       shown ? lanes_of(*attribute) : std::vector<Lane>{{&link, link.direction}}) {
    if (!single && lane.link->label != link.label) continue;
    graph::EdgeQuery query = lane.query(holder.id);
    if (!single) query.far = far.id;
    for (const Edge* edge : editor.graph().edges(query)) {
      const Record& other = editor.graph().record(edge->far(lane.direction));
      editor.graph().require_shown(other.id);
      throw Error(
          Code::RelationshipExists,
          cat("attribute ", in_quotes(end_name), " of ", describe(type, holder), " refers to ",
              describe(editor.type_of(other), other), " already"),
          other.id == far.id ? "" : cat("Delete relationship ", edge->guid.to_string(), " first."));
    }
  }
}

Relationship plan_create(Editor& editor, const RelationshipInput& input, Omissions& omissions) {
  const types::Type& type = editor.types().require(input.type_name, types::Category::Relationship,
                                                   Code::UnknownRelationshipType);
  const Record& first = require_end(editor, input, 0);
  const Record& second = require_end(editor, input, 1);
  const auto fits = [&](const Record& one, const Record& two) {
    return editor.type_of(one).is_a(*type.end_links[1].target) &&
           editor.type_of(two).is_a(*type.end_links[0].target);
  };
  const bool swapped = !fits(first, second);
  const Record& one = swapped ? second : first;
  const Record& two = swapped ? first : second;
  if (!fits(one, two)) {
    throw Error(Code::WrongEndType,
                cat(type.name(), " joins a ", type.def.ends[0].type, " and a ",
                    type.def.ends[1].type, ", not ", describe(editor.type_of(first), first),
                    " and ", describe(editor.type_of(second), second)));
  }

  Edge edge = editor.draft_edge(one, type.end_links[0], two);
  edge.version = input.version;
  apply_input(editor, input, edge.from == first.id, true, omissions, edge);
  check_end_is_free(editor, type.end_links[0], one, two);
  if (!type.end_links[0].far_attribute.empty())
    check_end_is_free(editor, type.end_links[1], two, one);
  if (input.guid && editor.graph().relationship(*input.guid) != nullptr) {
    throw Error(Code::RelationshipExists,
                cat("a relationship has the guid ", input.guid->to_string(), " already"));
  }
  edge.guid = input.guid ? *input.guid : editor.graph().new_guid();
  return with_ends(editor.graph(), editor.graph().add_edge(edge));
}

Relationship plan_update(Editor& editor, const RelationshipInput& input, Omissions& omissions) {
  if (!input.guid) throw Error(Code::InvalidParameters, "the relationship has no guid");
  const Edge& stored = require_edge(editor.graph(), *input.guid);
  const std::string& type_name = editor.types().at(stored.relationship).name();
  if (!input.type_name.empty() && input.type_name != type_name) {
    throw Error(Code::RelationshipRetyped,
                cat("a ", type_name, " cannot become a ", abridged(input.type_name)));
  }
  const auto names = [&](std::size_t end, const graph::VertexId& id) {
    if (!input.ends[end]) return true;
    const Record* record = find_object(editor.graph(), editor.types(), *input.ends[end]);
    return record != nullptr && record->id == id;
  };
  const bool forward = names(0, stored.from) && names(1, stored.to);
  if (!forward && !(names(0, stored.to) && names(1, stored.from))) {
    throw Error(Code::RelationshipEndMoved,
                cat("the ends of relationship ", stored.guid.to_string(), " cannot change"),
                "Delete it and create another.");
  }
  Edge changed = stored;
  apply_input(editor, input, forward, false, omissions, changed);
  if (input.blocked && changed.propagation == stored.propagation && !stored.deleted) {
    changed.extras = with_listed_blocks(editor, stored, *input.blocked);
  }
  editor.graph().update_edge(stored, changed);
  return with_ends(editor.graph(), stored);
}

}  // namespace

Relationship create_relationship(Session& session, const RelationshipInput& input,
                                 Omissions& omissions, Arena& arena) {
  return write(session, arena, [&](Editor& editor) {
    editor.log_links_as(graph::Action::RelationshipCreated);
    return plan_create(editor, input, omissions);
  });
}

Relationship update_relationship(Session& session, const RelationshipInput& input,
                                 Omissions& omissions, Arena& arena) {
  return write(session, arena, [&](Editor& editor) {
    editor.log_links_as(graph::Action::RelationshipUpdated);
    return plan_update(editor, input, omissions);
  });
}

Relationship delete_relationship(Session& session, const Guid& guid, Arena& arena) {
  return write(session, arena, [&](Editor& editor) {
    const Edge& edge = require_edge(editor.graph(), guid);
    if (edge.deleted) {
      throw Error(Code::RelationshipAlreadyDeleted,
                  cat("relationship ", guid.to_string(), " is deleted already"));
    }
    editor.log_links_as(graph::Action::RelationshipDeleted);
    editor.delete_edge(edge);
    Relationship deleted = with_ends(editor.graph(), edge);
    deleted.edge.deleted = true;
    return deleted;
  });
}

Relationship read_relationship(Session& session, const Guid& guid, Arena& arena) {
  graph::Workspace graph(session.store(), arena);
  return with_ends(graph, require_edge(graph, guid));
}

}  // namespace metagraph::catalog
