#include "metagraph/catalog/marks.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/entity_reader.h"
#include "metagraph/catalog/flows.h"
#include "metagraph/catalog/records.h"
#include "metagraph/graph/reader.h"

namespace metagraph::catalog {
namespace {

using graph::Holding;
using graph::Record;
using graph::TagId;
using graph::VertexId;
using kcv::StoreId;

constexpr std::uint32_t kHoldingsPerBatch = 1000;

// Visits the shown tags, a type at a time.
template <typename Visit>
void for_each_type(const Marks& marks, Visit visit) {
  std::vector<HeldTag> shown;
  std::ranges::copy_if(marks.tags, std::back_inserter(shown), &HeldTag::is_shown);
  for (auto first = shown.begin(); first != shown.end();) {
    const auto last = std::find_if(first, shown.end(), [&](const HeldTag& each) {
      return each.tagging->id.type != first->tagging->id.type;
    });
    visit(std::span<const HeldTag>(std::exchange(first, last), last));
  }
}

}  // namespace

void MarkReader::load_taggings(std::span<const TagId> ids) {
  std::vector<kcv::SliceQuery> queries;
  for (const TagId& id : ids) {
    queries.push_back(graph::one_cell(graph::holding_address(Holding::direct(id), arena_), arena_));
  }
  const std::vector<kcv::Slice> slices = session_.store().read(StoreId::Edges, queries, arena_);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (slices[i].empty()) throw_damaged("a copy of a tag has no source");
    taggings_[ids[i]] = graph::decode_tagging(ids[i], slices[i][0].value);
  }
}

void MarkReader::load(std::span<const Record* const> records, Terms terms) {
  const types::Registry& types = session_.types();
  const types::Type* assignment = terms == Terms::Read ? types.find(kTermAssignment) : nullptr;
  std::vector<kcv::SliceQuery> queries;
  for (const Record* record : records) queries.push_back(graph::holdings_query(record->id, arena_));
  for (const Record* record : assignment != nullptr ? records : records.first(0)) {
    const types::Link& meanings = assignment->end_links[1];
    queries.push_back(graph::edge_query({record->id, meanings.label, meanings.direction}, arena_));
  }
  const std::vector<kcv::Slice> slices = session_.store().read(StoreId::Edges, queries, arena_);

  std::vector<TagId> sources;
  std::vector<VertexId> term_ids;
  for (std::size_t i = 0; i < slices.size(); ++i) {
    for (const kcv::Cell& cell : slices[i]) {
      checkpoint();
      if (i >= records.size()) {
        term_ids.push_back(graph::decode_edge_column(cell.column).far);
      } else if (const TagId id = graph::decode_tag_column(cell.column);
                 id.source == records[i]->id) {
        taggings_[id] = graph::decode_tagging(id, cell.value);
      } else if (taggings_.try_emplace(id).second) {
        sources.push_back(id);
      }
    }
  }
  load_taggings(sources);
  const Record* next_term = graph::Reader(session_.store(), arena_).records(term_ids).data();

  for (std::size_t i = 0; i < records.size(); ++i) {
    const Record& record = *records[i];
    Marks marks;
    for (const kcv::Cell& cell : slices[i]) {
      checkpoint();
      const graph::Tagging& tagging = taggings_.at(graph::decode_tag_column(cell.column));
      const bool is_direct = tagging.id.source == record.id;
      if (is_direct && tagging.source_state == graph::SourceState::Purged) continue;
      marks.tags.push_back(
          {&tagging, is_direct,
           is_direct || may_have_tag(types.at(record.type), types.at(tagging.id.type))});
    }
    std::ranges::stable_sort(marks.tags, {}, [&](const HeldTag& each) {
      return std::pair(types.symbols().name(each.tagging->id.type), !each.is_direct);
    });
    for (const kcv::Cell& cell :
         assignment != nullptr ? slices[records.size() + i] : kcv::Slice()) {
      marks.terms.push_back({graph::decode_edge(record.id, cell), *next_term++});
    }
    if (!marks.tags.empty() || !marks.terms.empty()) marks_[record.id] = std::move(marks);
  }
}

const Marks& MarkReader::of(const VertexId& id) const {
  static const auto* const none = new Marks;
  const auto found = marks_.find(id);
  return found == marks_.end() ? *none : found->second;
}

void visit_shown_tags(Session& session, std::span<const Record* const> records, Arena& arena,
                      const TaggedVisitor& visit) {
  MarkReader reader(session, arena);
  reader.load(records, MarkReader::Terms::Left);
  for (const Record* record : records) {
    for_each_type(reader.of(record->id),
                  [&](std::span<const HeldTag> tags) { visit(*record, tags); });
  }
}

void visit_tags_of(Session& session, const Guid& guid, const TaggedVisitor& visit) {
  Arena arena;
  const Record record = read_record(session, guid, arena);
  visit_shown_tags(session, std::array{&record}, arena, visit);
}

std::vector<Holding> read_holdings(kcv::Store& store, graph::Symbol tag, std::string& position,
                                   std::uint32_t limit) {
  Arena arena;
  kcv::SliceQuery query = graph::listings_query(tag, std::nullopt, arena);
  query.start = position;
  query.limit = limit;
  const kcv::Slice cells = kcv::read_slice(store, StoreId::Index, query, arena);
  std::vector<Holding> holdings;
  for (const kcv::Cell& cell : cells) holdings.push_back(graph::decode_listing(tag, cell.column));
  if (!cells.empty()) position = cat(cells.back().column, '\0');
  return holdings;
}

void scan_holdings(kcv::Store& store, graph::Symbol tag,
                   const std::function<void(std::span<const Holding>)>& visit) {
  for (std::string position;;) {
    const std::vector<Holding> holdings = read_holdings(store, tag, position, kHoldingsPerBatch);
    if (!holdings.empty()) visit(holdings);
    if (holdings.size() < kHoldingsPerBatch) return;
  }
}

}  // namespace metagraph::catalog
