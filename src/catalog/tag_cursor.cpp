#include "metagraph/catalog/tag_cursor.h"

#include <algorithm>

#include "metagraph/catalog/records.h"

namespace metagraph::catalog {

using graph::Record;

void TagCursor::start(const types::Registry& types) {
  if (!restrictions_.empty() && restrictions_.front().key != Key::Tag) {
    EntitySelection holders;
    std::ranges::copy_if(restrictions_, std::back_inserter(holders.restrictions),
                         [](const Restriction& each) { return each.key != Key::Tag; });
    holders_.emplace(std::move(holders));
    return;
  }
  for (const types::Type& type : types.all()) {
    if (type.def.category == types::Category::Classification &&
        admits(restrictions_, Key::Tag, type.name())) {
      tags_.push_back(type.symbol);
    }
  }
}

std::vector<Record> TagCursor::next_holders(Session& session, std::size_t size, Arena& arena) {
  const graph::Symbol tag = tags_.front();
  const std::vector<graph::Holding> holdings =
      read_holdings(session.store(), tag, column_, static_cast<std::uint32_t>(size));
  if (holdings.size() < size) {
    tags_.pop_front();
    column_.clear();
  }

  // An entity is listed once for each source, and visited for its first.
  std::vector<kcv::SliceQuery> queries;
  for (const graph::Holding& holding : holdings) {
    queries.push_back(graph::holdings_query(holding.holder, arena, tag));
    queries.back().limit = 1;
    queries.push_back(graph::record_query(holding.holder));
  }
  const std::vector<kcv::Slice> slices = session.store().read(kcv::StoreId::Edges, queries, arena);
  std::vector<Record> records;
  for (std::size_t i = 0; i < holdings.size(); ++i) {
    const kcv::Slice first = slices[2 * i];
    const kcv::Slice record = slices[2 * i + 1];
    if (first.empty() || graph::decode_tag_column(first[0].column) != holdings[i].tag) continue;
    if (record.empty() || graph::decode_alias(record[0].value)) continue;  // A purged source.
    records.push_back(graph::decode_record(holdings[i].holder, record[0].value));
  }
  return records;
}

void TagCursor::next(Session& session, std::size_t size, Arena& arena, const TaggedVisitor& visit) {
  const types::Registry& types = session.types();
  if (!std::exchange(started_, true)) start(types);
  if (done()) return;
  const std::optional<graph::Symbol> listed =
      holders_ ? std::nullopt : std::optional(tags_.front());
  const std::vector<Record> records =
      holders_ ? holders_->next(session, size, arena) : next_holders(session, size, arena);

  std::vector<const Record*> selected;
  for (const Record& record : records) {
    if (admits(restrictions_, Key::Guid, record.guid.bytes()) &&
        admits(restrictions_, Key::QualifiedName, qualified_name(types.at(record.type), record))) {
      selected.push_back(&record);
    }
  }
  visit_shown_tags(
      session, selected, arena, [&](const Record& holder, std::span<const HeldTag> tags) {
        const graph::Symbol tag = tags[0].tagging->id.type;
        if (listed ? tag == *listed : admits(restrictions_, Key::Tag, types.at(tag).name())) {
          visit(holder, tags);
        }
      });
}

}  // namespace metagraph::catalog
