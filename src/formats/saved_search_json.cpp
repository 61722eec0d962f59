#include "metagraph/formats/saved_search_json.h"

#include "metagraph/base/error.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/formats/dsl_json.h"
#include "metagraph/formats/json_fields.h"
#include "metagraph/formats/search_json.h"
#include "metagraph/types/object_id.h"

namespace metagraph::formats {
namespace {

using catalog::SavedSearch;
using catalog::SearchType;

std::optional<SearchType> read_type(json::Value search) {
  const std::string_view name = text_in(search, "searchType");
  if (name.empty()) return std::nullopt;
  for (const SearchType type : {SearchType::Basic, SearchType::Advanced}) {
    if (equal_ignoring_case(name, name_of(type))) return type;
  }
  reject("searchType", search["searchType"], "BASIC or ADVANCED");
}

}  // namespace

SavedSearch read_saved_search(json::Value search, Arena& arena) {
  if (!search.is_object()) reject("search", search, "an object");
  SavedSearch out{.name = text_in(search, "name"),
                  .owner = text_in(search, "ownerName"),
                  .type = read_type(search),
                  .parameters = stored_parameters(search["searchParameters"], arena)};
  // Atlas's clients give a new search a temporary guid.
  const std::string_view guid = text_in(search, "guid");
  if (!guid.empty() && !types::is_temporary(guid)) {
    out.guid = Guid::parse(guid);
    if (!out.guid) throw Error(Code::InvalidObjectId, cat(in_quotes(guid), " is not a guid"));
  }
  if (!search["uiParameters"].is_null()) out.ui_parameters = text_in(search, "uiParameters");
  return out;
}

std::string_view stored_parameters(json::Value parameters, Arena& arena) {
  if (!parameters.is_object()) reject("searchParameters", parameters, "an object");
  return arena.copy(json::dump(parameters));
}

json::Value write_saved_search(const SavedSearch& search, Arena& arena) {
  json::Object out(arena, 6);
  out.add("guid", json::guid(*search.guid, arena))
      .add("name", search.name)
      .add("ownerName", search.owner)
      .add("searchType", name_of(*search.type))
      .add("searchParameters", json::parse(search.parameters, arena));
  if (search.ui_parameters) out.add("uiParameters", *search.ui_parameters);
  return out.value();
}

json::Value run_saved_search(catalog::Session& session, const SavedSearch& search, Arena& arena) {
  const json::Value parameters = json::parse(search.parameters, arena);
  return search.type == SearchType::Advanced ? dsl_search(session, parameters, arena)
                                             : basic_search(session, parameters, arena);
}

}  // namespace metagraph::formats
