// The SQL functions behind the views of the glossary.

#include "metagraph/catalog/glossary.h"
#include "metagraph/catalog/records.h"
#include "metagraph/graph/values.h"
#include "metagraph/pg/as_of.h"
#include "metagraph/types/value_json.h"

namespace metagraph::pg {
namespace {

namespace field = catalog::field;
using catalog::GlossaryGraph;
using catalog::GlossaryKind;
using catalog::Related;
using catalog::Session;
using graph::Record;

// The attributes of an item or a relationship, as columns. They are valid as long as it is.
class Columns {
 public:
  Columns(Session& session, const Record& record)
      : Columns(session, record.type, record.attributes) {}
  Columns(Session& session, const graph::Edge& edge)
      : Columns(session, edge.relationship, edge.attributes) {}

  Field text(std::string_view name) {
    const json::Value found = value(name);
    return found.is_null() ? Field() : Field(found.text());
  }
  Field integer(std::string_view name) {
    const std::optional<std::int64_t> found = value(name).integer();
    return found ? Field(static_cast<std::int32_t>(*found)) : Field();
  }
  Field document(std::string_view name) { return unless_null(value(name)); }
  Field texts(std::string_view name) {
    auto& all = arena_.make<std::pmr::vector<std::string_view>>(&arena_);
    for (const json::Value& each : value(name).elements()) all.push_back(each.text());
    return std::span<const std::string_view>(all);
  }

 private:
  Columns(Session& session, graph::Symbol type, Bytes fields)
      : types_(session.types()), type_(types_.at(type)), fields_(fields) {}

  json::Value value(std::string_view name) {
    const types::Attribute* attribute = type_.attribute(name);
    if (attribute == nullptr) return {};
    return types::value_json(*attribute->type, graph::find_field(fields_, attribute->symbol),
                             types_.symbols(), arena_);
  }

  const types::Registry& types_;
  const types::Type& type_;
  Bytes fields_;
  Arena arena_;
};

Field name_of(GlossaryGraph& items, const Record* item) {
  return item != nullptr ? Field(items.name(*item)) : Field();
}

Field guid_of(const Record* item) { return item != nullptr ? Field(item->guid) : Field(); }

Field glossary_of(GlossaryGraph& items, const Record& item) {
  return name_of(items, items.single(item, field::kAnchor));
}

// Runs `add_rows(session, items, item)` for each item of a kind.
template <typename AddRows>
void list(Call& call, GlossaryKind kind, std::span<const std::string_view> fields,
          AddRows add_rows) {
  reading(call.tenant(), [&](Session& session) {
    catalog::scan_glossary(session, kind, fields, [&](GlossaryGraph& items, const Record& item) {
      add_rows(session, items, item);
    });
  });
}

void add_assignment(Call& call, Session& session, GlossaryGraph& items, const Record& term,
                    const Record& entity, const graph::Edge& edge) {
  const types::Type& type = items.type_of(entity);
  Columns columns(session, edge);
  call.add_row({entity.guid, std::string_view(type.name()), catalog::qualified_name(type, entity),
                glossary_of(items, term), items.name(term), columns.text("description"),
                columns.text("expression"), columns.text("status"), columns.integer("confidence"),
                columns.text("steward"), columns.text("source"), columns.text("createdBy"),
                Instant::from_ms(edge.created.at), edge.created.by, term.guid, edge.guid});
}

}  // namespace

METAGRAPH_FUNCTION(list_glossaries) {
  list(call, GlossaryKind::Glossary, {}, [&](Session& session, GlossaryGraph&, const Record& item) {
    Columns columns(session, item);
    call.add_row({item.guid, columns.text("name"), columns.text("qualifiedName"),
                  columns.text("shortDescription"), columns.text("longDescription"),
                  columns.text("language"), columns.text("usage"),
                  columns.document("additionalAttributes")});
  });
}

METAGRAPH_FUNCTION(list_categories) {
  list(call, GlossaryKind::Category, std::array{field::kAnchor, field::kParent},
       [&](Session& session, GlossaryGraph& items, const Record& item) {
         Columns columns(session, item);
         const auto [glossary, parent] = items.place_of(item);
         call.add_row({item.guid, name_of(items, glossary), columns.text("name"),
                       columns.text("qualifiedName"), name_of(items, parent),
                       columns.text("shortDescription"), columns.text("longDescription"),
                       columns.document("additionalAttributes"), guid_of(glossary),
                       guid_of(parent)});
       });
}

METAGRAPH_FUNCTION(list_terms) {
  list(call, GlossaryKind::Term, std::array{field::kAnchor, field::kCategories},
       [&](Session& session, GlossaryGraph& items, const Record& item) {
         std::vector<std::string_view> names;
         std::vector<Guid> guids;
         for (const Related& category : items.linked(item, field::kCategories)) {
           names.push_back(items.name(*category.far));
           guids.push_back(category.far->guid);
         }
         Columns columns(session, item);
         const Record* glossary = items.single(item, field::kAnchor);
         call.add_row({item.guid, name_of(items, glossary), columns.text("name"),
                       columns.text("qualifiedName"), columns.text("shortDescription"),
                       columns.text("abbreviation"), columns.texts("examples"),
                       std::span<const std::string_view>(names), columns.text("longDescription"),
                       columns.text("usage"), columns.document("additionalAttributes"),
                       guid_of(glossary), std::span<const Guid>(guids)});
       });
}

METAGRAPH_FUNCTION(list_term_relations) {
  std::vector<std::string_view> fields(catalog::kTermRelations.begin(),
                                       catalog::kTermRelations.end());
  fields.push_back(field::kAnchor);
  list(call, GlossaryKind::Term, fields,
       [&](Session& session, GlossaryGraph& items, const Record& term) {
         for (const std::string_view relation : catalog::kTermRelations) {
           for (const auto& [linked, other] : items.linked(term, relation)) {
             Columns columns(session, *linked.edge);
             call.add_row({glossary_of(items, term), items.name(term), relation, items.name(*other),
                           glossary_of(items, *other), columns.text("description"),
                           columns.text("expression"), columns.text("status"),
                           columns.text("steward"), columns.text("source"), term.guid, other->guid,
                           linked.edge->guid});
           }
         }
       });
}

METAGRAPH_FUNCTION(list_term_assignments) {
  list(call, GlossaryKind::Term, std::array{field::kAnchor, field::kAssigned},
       [&](Session& session, GlossaryGraph& items, const Record& term) {
         for (const auto& [linked, entity] : items.linked(term, field::kAssigned)) {
           add_assignment(call, session, items, term, *entity, *linked.edge);
         }
       });
}

METAGRAPH_FUNCTION(terms_of) {
  if (call.is_null(0)) return;
  reading_as_of(call, 1, [&](Session& session) {
    graph::Workspace graph(session.store(), call.arena());
    GlossaryGraph items(session, graph);
    const Record entity = catalog::read_record(session, call.guid(0), call.arena());
    for (const auto& [linked, term] : items.linked(entity, field::kMeanings)) {
      // Another relationship type may have an end of this name.
      if (linked.lane.link->relationship->name() != catalog::kTermAssignment) continue;
      add_assignment(call, session, items, *term, entity, *linked.edge);
    }
  });
}

}  // namespace metagraph::pg
