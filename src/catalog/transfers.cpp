#include "metagraph/catalog/transfers.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/catalog/lookup.h"
#include "metagraph/catalog/screened_session.h"
#include "metagraph/catalog/targets.h"
#include "metagraph/catalog/upsert.h"
#include "metagraph/graph/reader.h"
#include "metagraph/graph/values.h"
#include "metagraph/types/value_json.h"

namespace metagraph::catalog {
namespace {

using kcv::StoreId;

constexpr Bytes kKey = "transfers";
constexpr std::string_view kServerType = "AtlasServer";
constexpr std::string_view kMarkers = "REPL_DETAILS";

std::optional<Guid> replication_key(Session& whole, const ExportRequest& request, Arena& arena) {
  ScreenedSession session(whole);
  if (!request.items || request.items->empty()) return std::nullopt;
  const auto starts = find_starts(session, request.items->front(), request.match, arena);
  if (starts.empty()) return std::nullopt;
  const auto first = graph::Reader(session.store(), arena).records({&starts.front().vertex, 1});
  const types::Attribute* database = session.types().at(first[0].type).attribute("db");
  if (database == nullptr || database->links.empty()) return first[0].guid;
  const auto targets = read_targets(session, first, *database, Deleted::Included, arena);
  return targets[0].empty() ? first[0].guid : targets[0][0].guid;
}

}  // namespace

Guid Transfer::guid() const {
  std::string bytes;
  put_ordered(bytes, ended);
  put_ordered(bytes, change);
  return Guid::from_bytes(bytes);
}

void record_transfer(Session& session, std::string_view entry) {
  Arena arena;
  const graph::Byline now = session.byline();
  std::string prefix;
  put_sized(prefix, now.role);
  const kcv::Slice older = kcv::read_slice(session.store(), StoreId::System,
                                           {kKey, prefix, kcv::past_prefix(prefix, arena)}, arena);
  kcv::Mutation mutation;
  for (std::size_t i = 0; i + kMostTransfersPerRole <= older.size(); ++i) {
    mutation.erased.push_back({kKey, older[i].column});
  }
  const kcv::ChangeId change = session.next_change();
  std::string column = prefix;
  put_ordered(column, now.at);
  put_ordered(column, change);
  mutation.added.push_back({{kKey, column}, entry});
  session.store().mutate(StoreId::System, mutation, change);
}

std::vector<Transfer> list_transfers(Session& session, Arena& arena) {
  std::vector<Transfer> transfers;
  for (const kcv::Cell& cell :
       kcv::read_slice(session.store(), StoreId::System, graph::whole_key(kKey), arena)) {
    checkpoint();
    ByteReader column(cell.column);
    transfers.push_back({column.sized(), static_cast<graph::Time>(column.ordered()),
                         static_cast<kcv::ChangeId>(column.ordered()), cell.value});
  }
  std::ranges::sort(transfers, std::greater(), &Transfer::change);
  return transfers;
}

std::string_view short_server_name(std::string_view full_name) {
  const std::string_view last = full_name.substr(full_name.rfind('$') + 1);
  return last.empty() ? full_name : last;
}

void note_peer(Session& session, std::string_view full_name, const ExportRequest& request,
               std::int64_t change_marker, Arena& arena) {
  const types::Type& type =
      session.types().require(kServerType, types::Category::Entity, Code::UnknownEntityType);
  const std::optional<Guid> key = replication_key(session, request, arena);
  const json::Value unique = json::Object(arena).add("fullName", full_name).value();
  write(session, arena, [&](Editor& editor) {
    const graph::Record* stored =
        find_object(editor.graph(), session.types(), {{}, kServerType, unique});
    json::Object before(arena);
    if (stored != nullptr) {
      types::add_attributes(before, type, stored->attributes, session.types().symbols(), arena);
    } else {
      const std::string_view name = short_server_name(full_name);
      before.add("fullName", full_name).add("name", name).add("displayName", name);
    }
    json::Value attributes = before.value();
    if (key) {
      const json::Value info = attributes["additionalInfo"];
      const json::Value markers = with_member(
          info[kMarkers].is_null() ? json::Value() : json::parse(info[kMarkers].text(), arena),
          arena.copy(key->to_string()), json::integer(change_marker, arena), arena);
      attributes = with_member(
          attributes, "additionalInfo",
          with_member(info, kMarkers, json::copied(json::dump(markers), arena), arena), arena);
    }
    Omissions omissions;
    return plan_or_throw(editor, {{{.type_name = kServerType, .attributes = attributes}}}, {},
                         omissions);
  });
}

}  // namespace metagraph::catalog
