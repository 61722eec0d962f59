#include "metagraph/formats/export_json.h"

#include <algorithm>

#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/export_types.h"
#include "metagraph/catalog/screen.h"
#include "metagraph/formats/entity_json.h"
#include "metagraph/formats/json_fields.h"
#include "metagraph/types/definition_json.h"

namespace metagraph::formats {
namespace {

using catalog::Fetch;
using catalog::Match;

// As in Atlas, a name that is not known means the first.
template <typename Choice>
Choice chosen(std::string_view name, std::initializer_list<std::string_view> names) {
  const auto* found = std::ranges::find_if(
      names, [&](std::string_view each) { return equal_ignoring_case(name, each); });
  return static_cast<Choice>(found == names.end() ? 0 : found - names.begin());
}

types::ObjectId read_item(json::Value item) {
  if (!item.is_object()) reject("itemsToExport", item, "a list of object ids");
  return {text_in(item, "guid"), text_in(item, "typeName"), object_in(item, "uniqueAttributes")};
}

}  // namespace

bool is_switched_on(json::Value option) {
  return option.is_true() || equal_ignoring_case(option.text(), "true");
}

catalog::ExportRequest read_export_request(json::Value request) {
  if (!request.is_null() && !request.is_object()) reject("request", request, "an object");
  for (const auto& [key, value] : request.members()) {
    // A misspelt list of items would export everything.
    if (key == "itemsToExport" || key == "options" || !value.is_array()) continue;
    throw Error(Code::InvalidParameters, cat("an export request has no field ", in_quotes(key)),
                R"(Write {"itemsToExport": [...], "options": {...}}.)");
  }
  const json::Value options = object_in(request, "options");
  catalog::ExportRequest read;
  read.fetch = chosen<Fetch>(text_in(options, "fetchType"), {"full", "connected", "incremental"});
  read.match = chosen<Match>(text_in(options, "matchType"),
                             {"", "startsWith", "endsWith", "contains", "matches", "forType"});
  read.skips_lineage = is_switched_on(options["skipLineage"]);
  const bool is_incremental = read.fetch == Fetch::Incremental;
  read.changed_since =
      integer_in(options, is_incremental ? "changeMarker" : "changedSince").value_or(0);
  if (const json::Value items = array_in(request, "itemsToExport"); !items.is_null()) {
    std::ranges::transform(items.elements(), std::back_inserter(read.items.emplace()), read_item);
  }
  return read;
}

ExportWriter::ExportWriter(catalog::Session& session, json::Value request, ExportOrigin origin)
    : request_(json::parse(request.is_null() ? "{}" : json::dump(request), arena_)),
      origin_(std::move(origin)),
      cursor_(session, read_export_request(request_)) {}

std::deque<ExportPart> ExportWriter::next(catalog::Session& session) {
  Arena arena;
  std::deque<ExportPart> parts;
  if (cursor_.done()) {
    parts.push_back({.kind = "types", .text = types_text(session, arena)});
    parts.push_back({.kind = "info", .text = info_text(session, arena)});
    done_ = true;
    return parts;
  }
  const std::vector<catalog::Entities> documents = cursor_.next(session, arena);
  const std::vector<json::Value> written = EntityWriter(session, arena).exported(documents);
  for (std::size_t i = 0; i < documents.size(); ++i) {
    note_types(written[i]["entity"], session.types());
    for (const json::Member& owned : written[i]["referredEntities"].members()) {
      note_types(owned.value, session.types());
    }
    parts.push_back({"entity", documents[i].requested.front().record->guid,
                     static_cast<std::int32_t>(1 + documents[i].owned.size()),
                     json::dump_in_order(written[i])});
  }
  documents_ += std::ssize(documents);
  return parts;
}

void ExportWriter::note_types(json::Value entity, const types::Registry& types) {
  const auto note = [&](std::string_view name) {
    if (const types::Type* type = types.find(name)) used_types_.insert(type->symbol);
  };
  for (const char* list : {"classifications", "blockedPropagatedClassifications"}) {
    for (const json::Value tag : entity[list].elements()) note(tag["typeName"].text());
  }
  for (const json::Member& metadata : entity["businessAttributes"].members()) note(metadata.key);
}

std::string ExportWriter::types_text(catalog::Session& session, Arena& arena) {
  const types::Registry& types = session.types();
  for (const auto& [type, count] : cursor_.counts()) used_types_.insert(type);
  if (request_["itemsToExport"].is_null()) {
    for (const types::Type& type : types.all()) used_types_.insert(type.symbol);
  }
  return json::dump(types::write_definitions(
      catalog::shown_among(session, catalog::closure_of(types, used_types_)), arena));
}

std::string ExportWriter::info_text(catalog::Session& session, Arena& arena) const {
  json::Object metrics(arena);
  for (const auto& [type, count] : cursor_.counts()) {
    metrics.add(arena.copy(cat("entity:", session.types().at(type).name())),
                json::integer(count, arena));
  }
  if (documents_ > 0) metrics.add("entity:withExtInfo", json::integer(documents_, arena));
  metrics.add("duration", json::integer(session.stamp().at - origin_.started, arena));

  const json::Value items = request_["itemsToExport"];
  json::Array unmatched(arena);
  for (const std::size_t item : cursor_.unmatched_items()) unmatched.add(items.elements()[item]);
  const bool has_failed =
      !items.is_null() && cursor_.unmatched_items().size() == items.elements().size();
  return json::dump(
      json::Object(arena)
          .add("request", request_)
          .add("userName", origin_.role)
          .add("sourceClusterName", origin_.tenant)
          .add("timeStamp", json::integer(origin_.started, arena))
          .add("changeMarker", json::integer(origin_.change_marker, arena))
          .add("metrics", metrics.value())
          .add("operationStatus", has_failed          ? "FAIL"
                                  : unmatched.empty() ? "SUCCESS"
                                                      : "PARTIAL_SUCCESS")
          .add_if_set("unmatchedItems", unmatched.empty() ? json::Value() : unmatched.value())
          .value());
}

}  // namespace metagraph::formats
