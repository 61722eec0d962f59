#include "metagraph/search/dsl_answer.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/search/dsl_groups.h"
#include "metagraph/search/page.h"

namespace metagraph::search::dsl {
namespace {

using graph::Record;

Condition last_condition(catalog::Session& session, const Plan& plan, Arena& arena) {
  Condition reached = plan.stages.front().where;
  for (const Stage& stage : std::span(plan.stages).subspan(1)) {
    AllOf next = stage.where;
    next.parts.emplace_back(Among{follow(session, reached, stage.reference, arena)});
    reached = std::move(next);
  }
  return reached;
}

bool needs_marks(const Plan& plan) {
  return std::ranges::any_of(
      plan.columns, [](const Column& column) { return column.field->depth == Depth::Marks; });
}

Cells cells_of(const Plan& plan, const Subject& subject, const types::Registry& types,
               Arena& arena) {
  auto& cells = arena.make<std::pmr::vector<Bytes>>(&arena);
  cells.reserve(plan.columns.size());
  std::string scratch;
  for (const Column& column : plan.columns) {
    checkpoint();
    cells.push_back(arena.copy(value_of(*column.field, subject, types, scratch)));
  }
  return cells;
}

std::span<const Cells> rows_of(catalog::Session& session, const Plan& plan,
                               std::span<const Record> records, Arena& arena) {
  catalog::MarkReader marks(session, arena);
  if (needs_marks(plan)) {
    std::pmr::vector<const Record*> pointers(&arena);
    for (const Record& record : records) pointers.push_back(&record);
    marks.load(pointers, catalog::MarkReader::Terms::Left);
  }
  const types::Registry& types = session.types();
  auto& rows = arena.make<std::pmr::vector<Cells>>(&arena);
  rows.reserve(records.size());
  for (const Record& record : records) {
    Subject subject = Subject::of(record, types);
    subject.marks = &marks.of(record.id);
    rows.push_back(cells_of(plan, subject, types, arena));
  }
  return rows;
}

}  // namespace

Answer answer(catalog::Session& session, const Plan& plan, Arena& arena) {
  Query query{.where = last_condition(session, plan, arena),
              .offset = plan.window.offset,
              .limit = plan.window.limit};
  if (plan.group || plan.merges) return grouped_answer(session, plan, query.where, arena);
  if (plan.order) query.order = Order{*plan.order->field, plan.descending};
  const Page page = select(session, query, arena);
  Answer out{.entities = page.records, .has_more = page.more.has_value()};
  if (!plan.columns.empty()) out.rows = rows_of(session, plan, page.records, arena);
  return out;
}

void for_each_row(catalog::Session& session, const Plan& plan, const RowVisitor& visit) {
  Arena arena;
  const bool is_whole = plan.window.limit == INT64_MAX && plan.window.offset == 0;
  if (is_whole && !plan.group && !plan.merges && !plan.order) {
    for_each_match(session, last_condition(session, plan, arena),
                   needs_marks(plan) ? Depth::Marks : Depth::Record, [&](const Subject& subject) {
                     Arena row;
                     visit(subject.record, cells_of(plan, subject, session.types(), row), false);
                     return true;
                   });
    return;
  }
  const auto [entities, rows, has_more] = answer(session, plan, arena);
  for (std::size_t i = 0; i < std::max(entities.size(), rows.size()); ++i) {
    checkpoint();
    visit(entities.empty() ? nullptr : &entities[i], rows.empty() ? Cells() : rows[i], has_more);
  }
}

}  // namespace metagraph::search::dsl
