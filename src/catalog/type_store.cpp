#include "metagraph/catalog/type_store.h"

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/configuration.h"
#include "metagraph/catalog/type_migration.h"
#include "metagraph/graph/cells.h"
#include "metagraph/graph/write_set.h"
#include "metagraph/types/definition_json.h"

namespace metagraph::catalog {
namespace {

using kcv::StoreId;

constexpr kcv::Address kSymbolsAddress{"symbols", ""};
constexpr Bytes kPatchesKey = "patches";

kcv::Slice read_one(kcv::Store& store, StoreId id, const kcv::SliceQuery& query, Arena& arena) {
  return store.read(id, {&query, 1}, arena)[0];
}

// Cells to overwrite, or to erase, whatever they hold now.
class Assignments {
 public:
  explicit Assignments(Arena& arena) : arena_(arena) {}

  void set(StoreId store, const kcv::Address& at, std::optional<Bytes> value) {
    cells_[store].emplace_back(at, value);
  }
  bool empty() const { return cells_.empty(); }

  void add_to(graph::WriteSet& writes, kcv::Store& store) const {
    for (const auto& [id, cells] : cells_) {
      std::vector<kcv::SliceQuery> queries;
      for (const auto& [at, value] : cells) queries.push_back(graph::one_cell(at, arena_));
      const std::vector<kcv::Slice> stored = store.read(id, queries, arena_);
      for (std::size_t i = 0; i < cells.size(); ++i) {
        if (!stored[i].empty()) writes.erase(id, cells[i].first.key, stored[i][0]);
      }
      for (const auto& [at, value] : cells) {
        if (value) writes.add(id, {at, *value}, graph::WriteSet::Contested::No);
      }
    }
  }

 private:
  Arena& arena_;
  std::map<StoreId, std::vector<std::pair<kcv::Address, std::optional<Bytes>>>> cells_;
};

void assign_definitions(const types::Registry& current, const types::Registry& next,
                        Assignments& cells, Arena& arena) {
  std::map<Guid, const types::TypeDef*> former;
  for (const types::Type& type : current.all()) former[type.def.guid.value()] = &type.def;
  const auto assign = [&](const Guid& guid, std::optional<Bytes> text) {
    cells.set(StoreId::Edges, graph::definition_address(guid, arena), text);
    cells.set(StoreId::Index, graph::definition_listing_address(guid, arena),
              text ? std::optional(Bytes()) : std::nullopt);
  };
  for (const types::Type& type : next.all()) {
    checkpoint();
    const auto before = former.extract(type.def.guid.value());
    if (before && *before.mapped() == type.def) continue;
    assign(type.def.guid.value(), arena.copy(types::encode_definition(type.def)));
  }
  for (const auto& [guid, deleted] : former) assign(guid, std::nullopt);
}

}  // namespace

std::shared_ptr<const types::Registry> read_types(kcv::Store& store) {
  Arena arena;
  std::vector<kcv::SliceQuery> queries;
  for (const kcv::Cell& listed :
       read_one(store, StoreId::Index, graph::definition_listing_query(), arena)) {
    const Guid guid = Guid::from_bytes(ByteReader(listed.column).take(Guid::kSize));
    queries.push_back(graph::one_cell(graph::definition_address(guid, arena), arena));
  }
  types::TypeDefs defs;
  for (const kcv::Slice definition : store.read(StoreId::Edges, queries, arena)) {
    if (definition.empty()) throw_damaged("a type has no definition");
    defs.push_back(types::decode_definition(definition[0].value));
    if (!defs.back().guid) throw_damaged("a type has no guid");
  }
  const kcv::Slice symbols =
      read_one(store, StoreId::System, graph::one_cell(kSymbolsAddress, arena), arena);

  types::Problems problems;
  auto registry = types::Registry::resolve(
      std::move(defs), graph::Symbols::decode(symbols.empty() ? "" : symbols[0].value), problems);
  for (const types::Problem& problem : problems) {
    if (problem.severity == types::Severity::Error) throw_damaged(problem.message);
  }
  return registry;
}

PatchStates read_patch_states(kcv::Store& store) {
  Arena arena;
  PatchStates states;
  for (const kcv::Cell& cell :
       read_one(store, StoreId::System, {kPatchesKey, {}, kcv::past_the_end()}, arena)) {
    states.emplace(cell.column, cell.value);
  }
  return states;
}

void change_types(Session& session, const types::Registry& next, const PatchStates& patch_states) {
  Arena arena;
  Assignments cells(arena);
  assign_definitions(session.types(), next, cells, arena);
  if (!cells.empty()) {
    check_instances(session, next);
    migrate_instances(session, next);
    cells.set(StoreId::System, kSymbolsAddress, arena.copy(next.symbols().encode()));
    cells.set(StoreId::System, kTypesVersionAddress,
              arena.copy(session.guid_maker().next().bytes()));
  }
  for (const auto& [id, state] : patch_states) cells.set(StoreId::System, {kPatchesKey, id}, state);

  graph::WriteSet writes(arena);
  cells.add_to(writes, session.store());
  if (writes.empty()) return;
  writes.write(session.store(), session.next_change(), session.stamp(), graph::Origin::Types);
}

void apply_change(Session& session, const types::Change& change) {
  types::throw_first_error(change.problems);
  change_types(session, *change.registry);
}

types::Author author_of(Session& session) {
  const graph::Stamp stamp = session.stamp();
  return {std::string(stamp.by), stamp.at,
          [guids = session.guid_maker()]() mutable { return guids.next(); }};
}

}  // namespace metagraph::catalog
