#include "metagraph/catalog/verify.h"

#include <algorithm>

#include "metagraph/base/error.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/lookup.h"
#include "metagraph/catalog/verify_tags.h"
#include "metagraph/graph/cells.h"
#include "metagraph/graph/tag_cells.h"
#include "metagraph/graph/values.h"
#include "metagraph/kcv/scan.h"
#include "metagraph/types/value_json.h"

namespace metagraph::catalog {
namespace {

using graph::CellKind;
using graph::Direction;
using graph::Record;
using graph::VertexId;
using kcv::StoreId;

using Test = std::function<bool(kcv::Slice)>;

bool exists(kcv::Slice cells) { return !cells.empty(); }

Test holds(Bytes value) {
  return [value](kcv::Slice cells) { return !cells.empty() && cells[0].value == value; };
}

Test is_record(const VertexId& id, std::function<bool(const Record&)> test = nullptr) {
  return [id, test = std::move(test)](kcv::Slice cells) {
    return !cells.empty() && !graph::decode_alias(cells[0].value) &&
           (!test || test(graph::decode_record(id, cells[0].value)));
  };
}

// Each cell implies others. A batch collects what its cells imply, and reads all that at once.
class Batch {
 public:
  Batch(Session& session, const FaultVisitor& report)
      : session_(session), types_(session.types()), report_(report) {}

  void add_cell(StoreId store, const kcv::Entry& entry) {
    checkpoint();
    subject_ = {"cell", {}, std::nullopt, store, entry.at};
    const std::optional<std::string> damage =
        damage_in([&] { store == StoreId::Edges ? add_graph_cell(entry) : add_index_cell(entry); });
    if (damage) report_(fault("cell", *damage));
  }

  void add_listed(const types::Type& type, const VertexId& id) {
    subject_ = {.vertex = id};
    expect_record(
        id, [&type](const Record& record) { return record.type == type.symbol; }, "directory",
        "the directory lists an entity that is not stored");
  }

  void finish() {
    for (const auto& [store, expected] : expectations_) {
      const std::vector<kcv::Slice> slices = session_.store().read(store, expected.queries, arena_);
      for (std::size_t i = 0; i < slices.size(); ++i) {
        checkpoint();
        const auto& [test, otherwise] = expected.tests[i];
        bool passed = true;  // A cell that cannot be read is reported in its own turn.
        damage_in([&passed, &test = test, cells = slices[i]] { passed = test(cells); });
        if (!passed) report_(otherwise);
      }
    }
    for (const std::size_t i : session_.directory().lacking(rows_)) {
      report_(
          {"directory", "the entity's row in the directory is missing or wrong", rows_[i].vertex});
    }
  }

 private:
  struct Expectations {
    std::vector<kcv::SliceQuery> queries;
    std::vector<std::pair<Test, Fault>> tests;
  };

  Fault fault(std::string_view part, std::string message) const {
    return {part, std::move(message), subject_.vertex, subject_.store, subject_.at};
  }

  void expect(StoreId store, const kcv::SliceQuery& query, Test test, std::string_view part,
              std::string otherwise) {
    expectations_[store].queries.push_back(query);
    expectations_[store].tests.emplace_back(std::move(test), fault(part, std::move(otherwise)));
  }

  void expect_entry(StoreId store, const kcv::Entry& entry, std::string_view part,
                    std::string otherwise) {
    expect(store, graph::one_cell(entry.at, arena_), holds(entry.value), part,
           std::move(otherwise));
  }

  void expect_record(const VertexId& id, std::function<bool(const Record&)> test,
                     std::string_view part, std::string otherwise) {
    expect(StoreId::Edges, graph::record_query(arena_.make<VertexId>(id)),
           is_record(id, std::move(test)), part, std::move(otherwise));
  }

  void add_graph_cell(const kcv::Entry& entry) {
    const CellKind kind = graph::kind_of(entry.at.column);
    if (kind == CellKind::Tombstone) return;
    const std::optional<Guid> type = graph::defined_type(entry.at.key);
    if (type && kind == CellKind::Record) {
      expect_entry(StoreId::Index, {graph::definition_listing_address(*type, arena_)}, "index",
                   "a type's definition is not in the list of types");
      return;
    }
    if (entry.at.key.size() != Guid::kSize || kind == CellKind::Unknown) {
      report_(fault("cell", "the cell is not one of the catalog's"));
      return;
    }
    const VertexId id{Guid::from_bytes(entry.at.key)};
    subject_.vertex = id;
    if (kind == CellKind::Tag) {
      add_tag({id, graph::decode_tag_column(entry.at.column)}, entry.value);
    } else if (kind != CellKind::Record) {
      add_edge(id, entry);
    } else if (const std::optional<VertexId> target = graph::decode_alias(entry.value)) {
      expect_record(
          *target, [id](const Record& record) { return record.guid == id.first_guid; }, "record",
          "the guid leads to no entity that has it");
    } else {
      add_record(graph::decode_record(id, entry.value));
    }
  }

  void add_record(const Record& record) {
    const types::Type& type = types_.at(record.type);
    json::Object attributes(arena_);
    types::add_attributes(attributes, type, record.attributes, types_.symbols(), arena_);
    rows_.push_back(directory_row(type, record, arena_));

    if (record.guid != record.id.first_guid) {
      const kcv::Address alias =
          graph::record_address(arena_.make<VertexId>(VertexId{record.guid}));
      expect_entry(StoreId::Edges, {alias, graph::encode_alias(record.id, arena_)}, "record",
                   "the entity's guid does not lead to it");
    }
    for (const types::Attribute* attribute : type.unique_attributes) {
      const Bytes key = unique_key_of(record, *attribute);
      if (key.empty()) continue;
      expect_entry(StoreId::Index, graph::holder_entry(key, {record.type, record.id}, arena_),
                   "index",
                   cat("the index does not lead from the entity's ", attribute->name(), " to it"));
    }
  }

  Bytes unique_key_of(const Record& record, const types::Attribute& attribute) {
    const Bytes value = graph::find_field(record.attributes, attribute.symbol);
    if (record.deleted || value.empty()) return {};
    return graph::unique_key(attribute.symbol, value, arena_);
  }

  void add_edge(const VertexId& near, const kcv::Entry& entry) {
    const graph::Edge edge = graph::decode_edge(near, {entry.at.column, entry.value});
    const Direction direction = graph::decode_edge_column(entry.at.column).direction;
    const std::string_view label = types_.symbols().name(edge.label);
    if (graph::edge_address(edge, direction, arena_) != entry.at) {
      throw_damaged("an edge is in the wrong column");
    }
    if (std::exchange(last_near_, near) != near) {
      expect_record(near, nullptr, "edge", cat("an edge ", label, " belongs to no entity"));
    }
    expect_entry(StoreId::Edges,
                 {graph::edge_address(edge, graph::opposite(direction), arena_), entry.value},
                 "edge", cat("an edge ", label, " is missing or different at its other end"));
    if (direction == Direction::Out && graph::needs_guid_entry(edge)) {
      expect_entry(StoreId::Index, graph::edge_guid_entry(edge, arena_), "index",
                   cat("the index does not lead from its guid to an edge ", label));
    }
  }

  void add_tag(const graph::Holding& holding, Bytes value) {
    const types::Type& type = types_.at(holding.tag.type);
    expect_entry(StoreId::Index, {graph::listing_address(holding, arena_)}, "index",
                 cat("the index does not list the entity's tag ", type.name()));
    if (!holding.is_direct()) {
      expect_record(holding.holder, nullptr, "tag",
                    cat("a copy of the tag ", type.name(), " belongs to no entity"));
      const auto spreads = [tag = holding.tag](kcv::Slice cells) {
        return !cells.empty() && graph::decode_tagging(tag, cells[0].value).spreads();
      };
      expect(StoreId::Edges, holding_query(graph::Holding::direct(holding.tag)), spreads, "tag",
             cat("the source of a copy does not spread the tag ", type.name()));
      return;
    }
    const graph::Tagging tagging = graph::decode_tagging(holding.tag, value);
    json::Object attributes(arena_);
    types::add_attributes(attributes, type, tagging.attributes, types_.symbols(), arena_);
    if (tagging.source_state == graph::SourceState::Purged) return;
    const auto agrees = [tagging](const Record& record) {
      return record.guid == tagging.source_guid &&
             record.deleted == (tagging.source_state == graph::SourceState::Deleted);
    };
    expect_record(holding.holder, agrees, "tag",
                  cat("the tag ", type.name(), " and its source disagree"));
  }

  kcv::SliceQuery holding_query(const graph::Holding& holding) {
    return graph::one_cell(graph::holding_address(holding, arena_), arena_);
  }

  void add_index_cell(const kcv::Entry& entry) {
    const kcv::Cell cell{entry.at.column, entry.value};
    if (entry.at.key == graph::definition_listing_query().key) {
      const Guid type = Guid::from_bytes(ByteReader(cell.column).take(Guid::kSize));
      expect(StoreId::Edges, graph::one_cell(graph::definition_address(type, arena_), arena_),
             exists, "index", "a listed type has no definition");
    } else if (const std::optional<Guid> guid = graph::indexed_edge(entry.at.key)) {
      add_edge_guid(*guid, graph::decode_edge_guid_entry(cell));
    } else if (const std::optional<graph::Symbol> tag = graph::listed_tag_type(entry.at.key)) {
      const graph::Holding holding = graph::decode_listing(*tag, cell.column);
      subject_.vertex = holding.holder;
      expect(StoreId::Edges, holding_query(holding), exists, "index",
             "the index lists a tag that the entity lacks");
    } else {
      add_holder(entry.at.key, graph::decode_holder(cell));
    }
  }

  void add_edge_guid(const Guid& guid, graph::EdgeQuery place) {
    subject_.vertex = place.vertex;
    const auto has_edge = [guid, near = place.vertex](kcv::Slice cells) {
      return std::ranges::any_of(cells, [&](const kcv::Cell& cell) {
        return graph::decode_edge(near, cell).guid == guid;
      });
    };
    const kcv::SliceQuery active = graph::edge_query(place, arena_);
    place.deleted = true;
    const auto in_either_state = [this, has_edge, place](kcv::Slice cells) {
      return has_edge(cells) || has_edge(kcv::read_slice(session_.store(), StoreId::Edges,
                                                         graph::edge_query(place, arena_), arena_));
    };
    expect(StoreId::Edges, active, in_either_state, "index",
           "the index has a relationship that is not stored");
  }

  void add_holder(Bytes key, const graph::Holder& holder) {
    subject_.vertex = holder.vertex;
    const auto has_value = [this, key, holder](const Record& record) {
      return record.type == holder.type &&
             std::ranges::any_of(types_.at(record.type).unique_attributes,
                                 [&](const types::Attribute* attribute) {
                                   return unique_key_of(record, *attribute) == key;
                                 });
    };
    expect_record(holder.vertex, has_value, "index",
                  "the index has a unique value that no active entity holds");
  }

  Session& session_;
  const types::Registry& types_;
  const FaultVisitor& report_;
  Arena arena_;
  Fault subject_;  // Where the faults that are expected next would be.
  std::optional<VertexId> last_near_;
  std::map<StoreId, Expectations> expectations_;
  std::vector<DirectoryRow> rows_;
};

}  // namespace

std::optional<std::string> damage_in(const std::function<void()>& check) {
  try {
    check();
    return std::nullopt;
  } catch (const Error& error) {
    if (error.code() != Code::DamagedData) throw;
    return error.message();
  }
}

void verify(Session& session, const FaultVisitor& report) {
  if (const std::optional<std::string> damage = damage_in([&] { session.types(); })) {
    report({"types", *damage});
    return;
  }
  for (const StoreId store : {StoreId::Edges, StoreId::Index}) {
    kcv::scan_store(session.store(), store, [&](std::span<const kcv::Entry> entries) {
      Batch batch(session, report);
      for (const kcv::Entry& entry : entries) batch.add_cell(store, entry);
      batch.finish();
    });
  }
  for (const types::Type& type : session.types().all()) {
    scan_type(session, type, [&](std::span<const VertexId> ids) {
      Batch batch(session, report);
      for (const VertexId& id : ids) batch.add_listed(type, id);
      batch.finish();
      return true;
    });
  }
  verify_propagation(session, report);
  verify_log(session.store(), report);
}

}  // namespace metagraph::catalog
