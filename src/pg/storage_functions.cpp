// The SQL functions that show and change what lies under the catalog.

#include "metagraph/base/text.h"
#include "metagraph/formats/entity_vertex.h"
#include "metagraph/formats/type_vertex.h"
#include "metagraph/graph/change_log.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/named_stores.h"
#include "metagraph/pg/session.h"

namespace metagraph::pg {
namespace {

using catalog::Session;
using kcv::StoreId;

constexpr std::int64_t kKeysPerPage = 1000;

void inspecting(Call& call, const SessionWork& work) {
  with_session(call.tenant(), Purpose::Read, Level::Admin, work);
}

// The store that a call's first argument names: one of the catalog's, or a named one.
class OneStore {
 public:
  OneStore(TableSession& session, Bytes name) : session_(session), id_(catalog_store(name)) {
    if (!id_) named_ = require_named_store(session, name);
  }

  std::vector<kcv::Slice> read(std::span<const kcv::SliceQuery> queries, Arena& arena) {
    return id_ ? session_.store().read(*id_, queries, arena) : named_.value().read(queries, arena);
  }

  std::vector<Bytes> keys(const kcv::KeyQuery& query, Arena& arena) {
    return id_ ? session_.store().keys(*id_, query, arena) : named_.value().keys(query, arena);
  }

 private:
  TableSession& session_;
  std::optional<StoreId> id_;
  std::optional<kcv::NamedStore> named_;
};

void reading_store(Call& call, const std::function<void(OneStore&)>& work) {
  const Level level = catalog_store(call.bytes(0)) ? Level::Admin : Level::Read;
  with_session(call.tenant(), Purpose::Read, level, [&](TableSession& session) {
    OneStore store(session, call.bytes(0));
    work(store);
  });
}

// A NULL bound or limit is no bound or limit.

Bytes end_of(const Call& call, int argument) {
  return call.is_null(argument) ? kcv::past_the_end() : call.bytes(argument);
}

std::uint32_t limit_of(const Call& call, int argument) {
  if (call.is_null(argument)) return kcv::kNoLimit;
  const std::int32_t limit = call.integer(argument);
  if (limit < 0) throw Error(Code::InvalidParameters, cat("the limit ", limit, " is negative"));
  return static_cast<std::uint32_t>(limit);
}

std::vector<Bytes> list_of(const Call& call, int argument) {
  return call.is_null(argument) ? std::vector<Bytes>() : call.strings(argument);
}

// Adds a row for each cell of `keys` in the slice whose start, end and limit begin at `argument`.
// Returns how many of the keys had any.
std::size_t add_slices(Call& call, OneStore& store, std::span<const Bytes> keys, int argument,
                       bool with_key) {
  kcv::SliceQuery query{
      {}, call.bytes_or_empty(argument), end_of(call, argument + 1), limit_of(call, argument + 2)};
  std::vector<kcv::SliceQuery> queries;
  for (const Bytes key : keys) {
    query.key = key;
    queries.push_back(query);
  }
  Arena arena;
  const std::vector<kcv::Slice> slices = store.read(queries, arena);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    for (const kcv::Cell& cell : slices[i]) {
      if (with_key) {
        call.add_row({keys[i], cell.column, cell.value});
      } else {
        call.add_row({cell.column, cell.value});
      }
    }
  }
  return slices.size() -
         std::ranges::count_if(slices, [](kcv::Slice each) { return each.empty(); });
}

std::vector<kcv::Address> addresses(std::span<const Bytes> keys, std::span<const Bytes> columns) {
  if (keys.size() != columns.size()) {
    throw Error(Code::InvalidParameters,
                cat("there are ", keys.size(), " keys for ", columns.size(), " columns"));
  }
  std::vector<kcv::Address> paired;
  for (std::size_t i = 0; i < keys.size(); ++i) paired.push_back({keys[i], columns[i]});
  return paired;
}

kcv::ChangeId mutate_catalog(Session& session, StoreId store, const kcv::Mutation& mutation) {
  const kcv::ChangeId change = session.next_change();
  session.store().mutate(store, mutation, change);
  const graph::Event event{graph::Action::CellsWritten};
  session.note_events({&event, 1});
  graph::log_change(session.store(), change, {session.byline(), graph::Origin::Raw, {event}});
  return change;
}

void mutate(Call& call, std::span<const kcv::Address> written, std::span<const Bytes> values,
            std::vector<kcv::Address> erased) {
  if (written.size() != values.size()) {
    throw Error(Code::InvalidParameters,
                cat("there are ", written.size(), " columns for ", values.size(), " values"));
  }
  kcv::Mutation mutation{std::move(erased)};
  for (std::size_t i = 0; i < values.size(); ++i) mutation.put.push_back({written[i], values[i]});
  const std::optional<StoreId> id = catalog_store(call.bytes(0));
  if (!id) return mutate_named_store(call, mutation);
  with_session(call.tenant(), Purpose::Write, Level::Admin, [&](TableSession& session) {
    // It has read nothing but the shard map, which an old snapshot may have wrong.
    const kcv::ReadSet nothing(session.store(), call.arena());
    session.attempt(catalog::Contention::Fair, [&] {
      if (!session.still_holds(nothing)) return false;
      call.set_result(mutate_catalog(session, *id, mutation));
      return true;
    });
  });
}

}  // namespace

METAGRAPH_FUNCTION(kcv_get_slice) {
  reading_store(
      call, [&](OneStore& store) { add_slices(call, store, std::array{call.bytes(1)}, 2, false); });
}

METAGRAPH_FUNCTION(kcv_get_slices) {
  reading_store(call, [&](OneStore& store) { add_slices(call, store, call.strings(1), 2, true); });
}

METAGRAPH_FUNCTION(kcv_keys) {
  reading_store(call, [&](OneStore& store) {
    if (limit_of(call, 5) == 0) return;
    std::string start(call.bytes_or_empty(1));
    for (std::int64_t wanted = call.limit(6, "max_keys"); wanted > 0;) {
      Arena arena;
      const auto page = static_cast<std::uint32_t>(std::min(wanted, kKeysPerPage));
      const std::vector<Bytes> keys = store.keys(
          {start, end_of(call, 2), call.bytes_or_empty(3), end_of(call, 4), page}, arena);
      wanted -= static_cast<std::int64_t>(add_slices(call, store, keys, 3, true));
      if (keys.size() < page) break;
      start = cat(keys.back(), '\0');
    }
  });
}

METAGRAPH_FUNCTION(kcv_mutate) {
  const auto of_key = [&](int argument) {
    const std::vector<Bytes> columns = list_of(call, argument);
    return addresses(std::vector(columns.size(), call.bytes(1)), columns);
  };
  mutate(call, of_key(2), list_of(call, 3), of_key(4));
}

METAGRAPH_FUNCTION(kcv_mutate_many) {
  mutate(call, addresses(list_of(call, 1), list_of(call, 2)), list_of(call, 3),
         addresses(list_of(call, 4), list_of(call, 5)));
}

METAGRAPH_FUNCTION(entity_vertex) {
  if (call.is_null(0)) return;
  inspecting(call, [&](Session& session) {
    call.set_result(formats::write_entity_vertex(session, call.guid(0), call.arena()));
  });
}

METAGRAPH_FUNCTION(type_vertex) {
  if (call.is_null(0)) return;
  inspecting(call, [&](Session& session) {
    // A guid that is written as a bare literal arrives here, as text.
    const std::optional<Guid> guid = Guid::parse(call.bytes(0));
    call.set_result(guid ? formats::write_entity_vertex(session, *guid, call.arena())
                         : formats::write_type_vertex(session.types(),
                                                      session.types().require(call.bytes(0)),
                                                      call.arena()));
  });
}

}  // namespace metagraph::pg
