#include "metagraph/pg/view_rows.h"

#include "metagraph/catalog/extras.h"
#include "metagraph/catalog/records.h"
#include "metagraph/catalog/relationship_cursor.h"
#include "metagraph/catalog/tag_cursor.h"
#include "metagraph/formats/entity_json.h"
#include "metagraph/formats/extras_json.h"
#include "metagraph/formats/tag_json.h"
#include "metagraph/pg/attribute_columns.h"
#include "metagraph/types/scalars.h"

namespace metagraph::pg {
namespace {

using catalog::HeldTag;
using catalog::Key;
using catalog::Session;
using formats::EntityWriter;
using formats::status_of;
using graph::Record;

struct Context {
  Session& session;
  Arena& arena;

  std::string_view name(graph::Symbol symbol) const {
    return session.types().symbols().name(symbol);
  }
  std::optional<std::string_view> qualified_name(const Record& record) const {
    return catalog::qualified_name(session.types().at(record.type), record);
  }
  template <typename Item>
  std::span<const Item> keep(const std::vector<Item>& items) const {
    return arena.make<std::pmr::vector<Item>>(items.begin(), items.end(), &arena);
  }
};

struct EntityRow : Context {
  const Record& record;
};

struct RelationshipRow : Context {
  const graph::Edge& edge;
  const Record& from;
  const Record& to;
};

struct TagRow : EntityRow {
  std::span<const HeldTag> tags;

  // It speaks for all: it is the direct one, if there is one.
  const graph::Tagging& first() const { return *tags[0].tagging; }

  std::span<const Guid> sources() const {
    std::vector<Guid> guids;
    for (const HeldTag& tag : tags) guids.push_back(tag.tagging->source_guid);
    return keep(guids);
  }
};

template <typename Row>
struct Definition {
  Column column;
  Field (*value)(const Row&);
};

#define METAGRAPH_VALUE(expression) [](const auto& row) -> Field { return expression; }

constexpr auto kEntityColumns = std::to_array<Definition<EntityRow>>({
    {{"guid", UUIDOID, Key::Guid, -1}, METAGRAPH_VALUE(row.record.guid)},
    {{"type_name", TEXTOID, Key::TypeName, 20}, METAGRAPH_VALUE(row.name(row.record.type))},
    {{"qualified_name", TEXTOID, Key::QualifiedName, -1},
     METAGRAPH_VALUE(row.qualified_name(row.record))},
    {{"name", TEXTOID, Key::Name, -0.2},
     METAGRAPH_VALUE(catalog::name_of(row.session.types().at(row.record.type), row.record))},
    {{"status", TEXTOID, {}, 2}, METAGRAPH_VALUE(status_of(row.record.deleted))},
    {{"attributes", JSONBOID},
     METAGRAPH_VALUE(EntityWriter(row.session, row.arena).attributes(row.record))},
    {{"is_incomplete", BOOLOID}, METAGRAPH_VALUE(row.record.incomplete)},
    {{"created_at", TIMESTAMPTZOID}, METAGRAPH_VALUE(Instant::from_ms(row.record.created.at))},
    {{"created_by", TEXTOID}, METAGRAPH_VALUE(row.record.created.by)},
    {{"updated_at", TIMESTAMPTZOID}, METAGRAPH_VALUE(Instant::from_ms(row.record.updated.at))},
    {{"updated_by", TEXTOID}, METAGRAPH_VALUE(row.record.updated.by)},
    {{"labels", TEXTARRAYOID}, METAGRAPH_VALUE(row.keep(catalog::labels_in(row.record.extras)))},
    {{"custom_attributes", JSONBOID},
     METAGRAPH_VALUE(formats::write_custom_attributes(row.record, row.arena))},
    {{"business_attributes", JSONBOID},
     METAGRAPH_VALUE(
         formats::write_business_attributes(row.record, row.session.types(), row.arena))},
});

constexpr auto kRelationshipColumns = std::to_array<Definition<RelationshipRow>>({
    {{"guid", UUIDOID, Key::Guid, -1}, METAGRAPH_VALUE(row.edge.guid)},
    {{"type_name", TEXTOID, Key::TypeName, 10}, METAGRAPH_VALUE(row.name(row.edge.relationship))},
    {{"label", TEXTOID, {}, 10}, METAGRAPH_VALUE(row.name(row.edge.label))},
    {{"from_guid", UUIDOID, Key::FromGuid, -0.2}, METAGRAPH_VALUE(row.from.guid)},
    {{"from_qualified_name", TEXTOID, Key::FromQualifiedName, -0.2},
     METAGRAPH_VALUE(row.qualified_name(row.from))},
    {{"to_guid", UUIDOID, Key::ToGuid, -0.2}, METAGRAPH_VALUE(row.to.guid)},
    {{"to_qualified_name", TEXTOID, Key::ToQualifiedName, -0.2},
     METAGRAPH_VALUE(row.qualified_name(row.to))},
    {{"status", TEXTOID, {}, 2}, METAGRAPH_VALUE(status_of(row.edge.deleted))},
    {{"propagate_tags", TEXTOID, {}, 4}, METAGRAPH_VALUE(types::name_of(row.edge.propagation))},
    {{"attributes", JSONBOID},
     METAGRAPH_VALUE(EntityWriter(row.session, row.arena).relationship_attributes(row.edge))},
    {{"created_at", TIMESTAMPTZOID}, METAGRAPH_VALUE(Instant::from_ms(row.edge.created.at))},
    {{"created_by", TEXTOID}, METAGRAPH_VALUE(row.edge.created.by)},
});

constexpr auto kTagColumns = std::to_array<Definition<TagRow>>({
    {{"guid", UUIDOID, Key::Guid, -0.5}, METAGRAPH_VALUE(row.record.guid)},
    {{"type_name", TEXTOID, {}, 5}, METAGRAPH_VALUE(row.name(row.record.type))},
    {{"qualified_name", TEXTOID, Key::QualifiedName, -0.5},
     METAGRAPH_VALUE(row.qualified_name(row.record))},
    {{"status", TEXTOID, {}, 2}, METAGRAPH_VALUE(status_of(row.record.deleted))},
    {{"tag", TEXTOID, Key::Tag, 10}, METAGRAPH_VALUE(row.name(row.first().id.type))},
    {{"is_direct", BOOLOID}, METAGRAPH_VALUE(row.tags[0].is_direct)},
    {{"source_guids", UUIDARRAYOID}, METAGRAPH_VALUE(row.sources())},
    {{"attributes", JSONBOID},
     METAGRAPH_VALUE(formats::write_tag_attributes(row.first(), row.session.types(), row.arena))},
    {{"validity_periods", JSONBOID},
     METAGRAPH_VALUE(row.first().periods.empty()
                         ? Field()
                         : Field(types::plain_json(row.first().periods, row.arena)))},
    {{"propagate", BOOLOID}, METAGRAPH_VALUE(row.first().propagates)},
    {{"remove_on_delete", BOOLOID}, METAGRAPH_VALUE(row.first().leaves_with_source)},
    {{"tagged_at", TIMESTAMPTZOID}, METAGRAPH_VALUE(Instant::from_ms(row.first().updated.at))},
    {{"tagged_by", TEXTOID}, METAGRAPH_VALUE(row.first().updated.by)},
});

// Works out the wanted fields of one row after another. It leaves those of attributes alone.
template <typename Row>
class Projection {
 public:
  Projection(std::span<const Definition<Row>> all, std::span<const Column> wanted)
      : fields_(wanted.size()) {
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      for (const Definition<Row>& each : wanted[i].attribute == nullptr ? all : all.first(0)) {
        if (std::strcmp(each.column.name, wanted[i].name) == 0) values_.emplace_back(i, &each);
      }
    }
  }

  std::span<Field> of(const Row& row) {
    for (const auto& [place, definition] : values_) fields_[place] = definition->value(row);
    return fields_;
  }

 private:
  std::vector<std::pair<std::size_t, const Definition<Row>*>> values_;
  std::vector<Field> fields_;
};

class EntityRows final : public RowSource {
 public:
  EntityRows(std::span<const Column> columns, catalog::EntitySelection selection)
      : columns_(columns), projection_(kEntityColumns, columns), cursor_(std::move(selection)) {}

  bool done() const override { return cursor_.done(); }

  void read(Session& session, std::size_t size, const RowSink& sink) override {
    Arena arena;
    const std::vector<Record> records = cursor_.next(session, size, arena);
    std::vector<std::pair<std::size_t, AttributeColumn>> attributes;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i].attribute == nullptr) continue;
      attributes.emplace_back(
          i, AttributeColumn(session, cursor_.selection(), columns_[i], records, arena));
    }
    for (std::size_t n = 0; n < records.size(); ++n) {
      Arena scratch;
      const std::span<Field> fields = projection_.of({{session, scratch}, records[n]});
      for (const auto& [place, attribute] : attributes) fields[place] = attribute.field(n, scratch);
      sink(fields);
    }
  }

 private:
  std::span<const Column> columns_;
  Projection<EntityRow> projection_;
  catalog::EntityCursor cursor_;
};

class RelationshipRows final : public RowSource {
 public:
  RelationshipRows(std::span<const Column> columns, catalog::Restrictions restrictions)
      : projection_(kRelationshipColumns, columns), cursor_(std::move(restrictions)) {}

  bool done() const override { return cursor_.done(); }

  void read(Session& session, std::size_t size, const RowSink& sink) override {
    Arena arena;
    for (const auto& [edge, from, to] : cursor_.next(session, size, arena)) {
      Arena scratch;
      sink(projection_.of({{session, scratch}, edge, from, to}));
    }
  }

 private:
  Projection<RelationshipRow> projection_;
  catalog::RelationshipCursor cursor_;
};

class TagRows final : public RowSource {
 public:
  TagRows(std::span<const Column> columns, catalog::Restrictions restrictions)
      : projection_(kTagColumns, columns), cursor_(std::move(restrictions)) {}

  bool done() const override { return cursor_.done(); }

  void read(Session& session, std::size_t size, const RowSink& sink) override {
    Arena arena;
    cursor_.next(session, size, arena, [&](const Record& holder, std::span<const HeldTag> tags) {
      Arena scratch;
      sink(projection_.of({{{session, scratch}, holder}, tags}));
    });
  }

 private:
  Projection<TagRow> projection_;
  catalog::TagCursor cursor_;
};

}  // namespace

std::vector<Column> columns_of(RowKind kind) {
  std::vector<Column> columns;
  const auto add = [&](const auto& definitions) {
    for (const auto& each : definitions) columns.push_back(each.column);
  };
  if (kind == RowKind::Entities) add(kEntityColumns);
  if (kind == RowKind::Relationships) add(kRelationshipColumns);
  if (kind == RowKind::Tags) add(kTagColumns);
  return columns;
}

std::unique_ptr<RowSource> open_rows(RowKind kind, std::span<const Column> columns,
                                     catalog::EntitySelection selection) {
  if (kind == RowKind::Entities) return std::make_unique<EntityRows>(columns, std::move(selection));
  if (kind == RowKind::Tags) {
    return std::make_unique<TagRows>(columns, std::move(selection.restrictions));
  }
  return std::make_unique<RelationshipRows>(columns, std::move(selection.restrictions));
}

void list_rows(Call& call, Session& session, RowKind kind, catalog::Restrictions restrictions) {
  const std::vector<Column> columns = columns_of(kind);
  const std::unique_ptr<RowSource> rows = open_rows(kind, columns, {std::move(restrictions)});
  while (!rows->done()) {
    rows->read(session, catalog::kLargestBatch,
               [&](std::span<const Field> fields) { call.add_fields(fields); });
  }
}

void add_tag_row(Call& call, Session& session, const Record& holder,
                 std::span<const HeldTag> tags) {
  Arena arena;
  const TagRow row{{{session, arena}, holder}, tags};
  std::vector<Field> fields;
  for (const Definition<TagRow>& each : kTagColumns) fields.push_back(each.value(row));
  call.add_fields(fields);
}

}  // namespace metagraph::pg
