#include "metagraph/catalog/type_store.h"

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/configuration.h"
#include "metagraph/catalog/records.h"
#include "metagraph/catalog/screen.h"
#include "metagraph/catalog/screened_session.h"
#include "metagraph/catalog/type_migration.h"
#include "metagraph/graph/cells.h"
#include "metagraph/graph/write_set.h"
#include "metagraph/types/definition_json.h"

namespace metagraph::catalog {
namespace {

using graph::Action;
using kcv::StoreId;

constexpr kcv::Address kSymbolsAddress{"symbols", ""};
constexpr Bytes kPatchesKey = "patches";

// Cells to overwrite, or to erase, whatever they hold now.
class Assignments {
 public:
  explicit Assignments(Arena& arena) : arena_(arena) {}

  void set(StoreId store, const kcv::Address& at, std::optional<Bytes> value) {
    cells_[store].emplace_back(at, value);
  }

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

std::vector<graph::Event> assign_definitions(const types::Registry& current,
                                             const types::Registry& next, Assignments& cells,
                                             Arena& arena) {
  std::map<Guid, const types::Type*> former;
  for (const types::Type& type : current.all()) former[type.def.guid.value()] = &type;
  std::vector<graph::Event> events;
  const auto assign = [&](const types::Type& type, Action action, std::optional<Bytes> text) {
    const Guid& guid = type.def.guid.value();
    cells.set(StoreId::Edges, graph::definition_address(guid, arena), text);
    cells.set(StoreId::Index, graph::definition_listing_address(guid, arena),
              text ? std::optional(Bytes()) : std::nullopt);
    events.push_back({action, {guid}, guid, type.symbol});
  };
  for (const types::Type& type : next.all()) {
    checkpoint();
    const auto before = former.extract(type.def.guid.value());
    if (before && before.mapped()->def == type.def) continue;
    assign(type, before ? Action::TypeUpdated : Action::TypeCreated,
           arena.copy(types::encode_definition(type.def)));
  }
  for (const auto& [guid, deleted] : former) assign(*deleted, Action::TypeDeleted, std::nullopt);
  return events;
}

void require_type_privileges(Session& session, const types::Registry& next,
                             std::span<const graph::Event> events) {
  Screen* screen = session.screen();
  if (screen == nullptr) return;
  for (const graph::Event& event : events) {
    const bool is_new = event.action == Action::TypeCreated;
    screen->require(Use::of_type(is_new                                ? Privilege::TypeCreate
                                 : event.action == Action::TypeUpdated ? Privilege::TypeUpdate
                                                                       : Privilege::TypeDelete,
                                 (is_new ? next : session.types()).at(event.type)));
  }
  screen->forget();
}

// Entities follow their types whoever may see or edit them.
void follow_with_instances(Session& session, const types::Registry& next) {
  ScreenedSession exempt(session, nullptr);
  check_instances(exempt, next);
  try {
    migrate_instances(exempt, next);
  } catch (const Error& error) {
    if (error.code() != Code::EntityExists || hiding_screen(session) == nullptr) throw;
    throw Error(error.code(), "entities share a value that would have to be unique",
                "For an administrator, this error names them.");
  }
}

enum class Logging : bool { Off, On };

void store_types(Session& session, const types::Registry& next, const PatchStates& patch_states,
                 Logging logging) {
  Arena arena;
  Assignments cells(arena);
  graph::LoggedChange logged{session.byline(), graph::Origin::Types,
                             assign_definitions(session.types(), next, cells, arena)};
  if (!logged.events.empty()) {
    require_type_privileges(session, next, logged.events);
    follow_with_instances(session, next);
    session.note_events(logged.events);
    cells.set(StoreId::System, kSymbolsAddress, arena.copy(next.symbols().encode()));
    cells.set(StoreId::System, kTypesVersionAddress,
              arena.copy(session.guid_maker().next().bytes()));
  }
  for (const auto& [id, state] : patch_states) cells.set(StoreId::System, {kPatchesKey, id}, state);
  if (logging == Logging::Off) logged.events.clear();

  graph::WriteSet writes(arena);
  cells.add_to(writes, session.store());
  if (!writes.empty()) writes.write(session.store(), session.next_change(), std::move(logged));
}

// Symbols only grow, so the store's present ones serve definitions of any age.
std::shared_ptr<const types::Registry> resolve_stored(std::span<const kcv::Slice> definitions,
                                                      kcv::Store& store, Arena& arena) {
  types::TypeDefs defs;
  for (const kcv::Slice definition : definitions) {
    if (definition.empty()) throw_damaged("a type has no definition");
    defs.push_back(types::decode_definition(definition[0].value));
    if (!defs.back().guid) throw_damaged("a type has no guid");
  }
  const kcv::Slice symbols =
      kcv::read_slice(store, StoreId::System, graph::one_cell(kSymbolsAddress, arena), arena);

  graph::Symbols names = graph::Symbols::decode(symbols.empty() ? "" : symbols[0].value);
  // As the first symbols, they put a vertex's lineage right behind its record.
  for (const std::string_view label : {kInputsLabel, kOutputsLabel}) names.intern(label);
  types::Problems problems;
  auto registry = types::Registry::resolve(std::move(defs), std::move(names), problems);
  for (const types::Problem& problem : problems) {
    if (problem.severity == types::Severity::Error) throw_damaged(problem.message);
  }
  return registry;
}

}  // namespace

std::shared_ptr<const types::Registry> read_types(kcv::Store& store) {
  Arena arena;
  std::vector<kcv::SliceQuery> queries;
  for (const kcv::Cell& listed :
       kcv::read_slice(store, StoreId::Index, graph::definition_listing_query(), arena)) {
    const Guid guid = Guid::from_bytes(ByteReader(listed.column).take(Guid::kSize));
    queries.push_back(graph::one_cell(graph::definition_address(guid, arena), arena));
  }
  return resolve_stored(store.read(StoreId::Edges, queries, arena), store, arena);
}

std::shared_ptr<const types::Registry> read_former_types(kcv::Store& present, kcv::Store& past) {
  Arena arena;
  std::vector<kcv::SliceQuery> queries;
  for (const Bytes key : present.keys(StoreId::Edges, graph::definition_keys_query(arena), arena)) {
    if (const std::optional<Guid> guid = graph::defined_type(key)) {
      queries.push_back(graph::one_cell(graph::definition_address(*guid, arena), arena));
    }
  }
  std::vector<kcv::Slice> definitions = past.read(StoreId::Edges, queries, arena);
  std::erase_if(definitions, [](kcv::Slice definition) { return definition.empty(); });
  return resolve_stored(definitions, present, arena);
}

PatchStates read_patch_states(kcv::Store& store) {
  Arena arena;
  PatchStates states;
  for (const kcv::Cell& cell :
       kcv::read_slice(store, StoreId::System, {kPatchesKey, {}, kcv::past_the_end()}, arena)) {
    states.emplace(cell.column, cell.value);
  }
  return states;
}

void change_types(Session& session, const types::Registry& next, const PatchStates& patch_states) {
  store_types(session, next, patch_states, Logging::On);
}

void install_types(Session& session, types::TypeDefs definitions) {
  const types::Change change =
      types::create_types(session.types(), std::move(definitions), author_of(session));
  types::throw_first_error(change.problems);
  store_types(session, *change.registry, {}, Logging::Off);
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
