#include "metagraph/catalog/saved_searches.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/deletion.h"
#include "metagraph/catalog/entity_reader.h"
#include "metagraph/catalog/records.h"
#include "metagraph/catalog/upsert.h"
#include "metagraph/types/names.h"

namespace metagraph::catalog {
namespace {

using graph::Record;

constexpr std::string_view kProfileType = "__AtlasUserProfile";
constexpr std::string_view kSearchType = "__AtlasUserSavedSearch";

// Atlas's form, unless a colon in the owner would make that ambiguous.
std::string_view unique_name(std::string_view owner, std::string_view name, Arena& arena) {
  const bool is_plain = owner.find(':') == std::string_view::npos;
  return arena.copy(cat(is_plain ? "" : cat(':', owner.size(), ':'), owner, ':', name));
}

const Record* find_by(Editor& editor, std::string_view type, std::string_view attribute,
                      std::string_view value) {
  if (editor.types().find(type) == nullptr) {
    throw Error(Code::TypeNotFound, cat("the tenant lacks the type ", in_quotes(type)),
                "Saved searches need the bundled model \"base\".");
  }
  return find_object(editor.graph(), editor.types(),
                     {{}, type, json::Object(editor.arena()).add(attribute, value).value()});
}

const Record* find_search(Editor& editor, std::string_view owner, std::string_view name) {
  return find_by(editor, kSearchType, "uniqueName", unique_name(owner, name, editor.arena()));
}

SavedSearch search_in(const Record& record, const types::Registry& types) {
  const types::Type& type = types.at(record.type);
  if (type.name() != kSearchType || record.deleted) {
    throw Error(Code::EntityNotFound,
                cat("no saved search has the guid ", record.guid.to_string()));
  }
  const auto text = [&](std::string_view name) { return text_of(type.attribute(name), record); };
  return {.guid = record.guid,
          .name = text("name").value_or(""),
          .owner = text("ownerName").value_or(""),
          .type = text("searchType") == name_of(SearchType::Advanced) ? SearchType::Advanced
                                                                      : SearchType::Basic,
          .parameters = text("searchParameters").value_or("{}"),
          .ui_parameters = text("uiParameters")};
}

void check_sizes(const SavedSearch& search) {
  if (search.name.empty()) throw Error(Code::InvalidParameters, "a saved search needs a name");
  if (search.name.size() > kMaxSearchName) {
    throw Error(Code::LimitExceeded,
                cat("the name of a saved search may have at most ", kMaxSearchName, " bytes"));
  }
  if (search.parameters.size() > kMaxSearchParameters ||
      search.ui_parameters.value_or("").size() > kMaxSearchParameters) {
    throw Error(Code::LimitExceeded, cat("the parameters of saved search ", in_quotes(search.name),
                                         " may have at most ", kMaxSearchParameters, " bytes"));
  }
}

[[noreturn]] void throw_taken(std::string_view owner, std::string_view name) {
  throw Error(Code::SavedSearchExists,
              cat("role ", in_quotes(owner), " already has a saved search ", in_quotes(name)));
}

// Plans `search` in place of `stored`, or else as a new one, with the profile if that is new too.
// Of two first saves, the one that loses the profile's unique name plans again and finds it.
SavedSearch plan_save(Editor& editor, std::string_view owner, const SavedSearch& search,
                      const Record* stored) {
  Arena& arena = editor.arena();
  const SearchType usual =
      stored != nullptr ? *search_in(*stored, editor.types()).type : SearchType::Basic;
  json::Object attributes(arena);
  attributes.add("name", search.name)
      .add("ownerName", owner)
      .add("uniqueName", unique_name(owner, search.name, arena))
      .add("searchType", name_of(search.type.value_or(usual)))
      .add("searchParameters", search.parameters)
      .add("uiParameters",
           search.ui_parameters ? json::Value::string(*search.ui_parameters) : json::Value());
  const Record* profile = find_by(editor, kProfileType, "name", owner);
  const json::Value profile_id =
      profile != nullptr ? json::guid(profile->guid, arena) : json::Value::string("-1");
  Document document{
      {{.type_name = kSearchType,
        .target = stored != nullptr ? std::optional(stored->guid) : std::nullopt,
        .attributes = attributes.value(),
        .relationship_attributes = json::Object(arena).add("userProfile", profile_id).value()}}};
  if (profile == nullptr) {
    document.entities.push_back({.type_name = kProfileType,
                                 .guid = profile_id.text(),
                                 .attributes = json::Object(arena).add("name", owner).value()});
  }
  Omissions omissions;
  return search_in(*plan_or_throw(editor, document, {}, omissions).written[0][0].record,
                   editor.types());
}

}  // namespace

std::string_view name_of(SearchType type) {
  return type == SearchType::Advanced ? "ADVANCED" : "BASIC";
}

void SavedSearches::check_owner(std::string_view owner) const {
  if (owner.empty() || owner == user_) return;
  throw Error(Code::BadRequest, cat("role ", in_quotes(user_), " cannot use the saved searches of ",
                                    in_quotes(owner)));
}

std::optional<std::span<const SavedSearch>> SavedSearches::list() {
  Editor reader(session_, arena_);
  const Record* profile = find_by(reader, kProfileType, "name", user_);
  if (profile == nullptr) return std::nullopt;
  auto& searches = arena_.make<std::pmr::vector<SavedSearch>>(&arena_);
  for (const Entity& owned :
       read_entities(session_, {&profile->guid, 1}, {.min_ext_info = true}, arena_).owned) {
    checkpoint();
    if (!owned.record->deleted) searches.push_back(search_in(*owned.record, session_.types()));
  }
  std::ranges::sort(searches, {}, &SavedSearch::name);
  return searches;
}

SavedSearch SavedSearches::named(std::string_view name) {
  Editor reader(session_, arena_);
  if (const Record* record = find_search(reader, user_, name)) {
    return search_in(*record, session_.types());
  }
  std::vector<std::string_view> names;
  for (const SavedSearch& each : list().value_or(std::span<const SavedSearch>())) {
    names.push_back(each.name);
  }
  throw Error(Code::UniqueValueNotFound,
              cat("role ", in_quotes(user_), " has no saved search ", in_quotes(name)),
              types::did_you_mean(name, names));
}

SavedSearch SavedSearches::with_guid(const Guid& guid) {
  const SavedSearch search = search_in(read_record(session_, guid, arena_), session_.types());
  check_owner(search.owner);
  return search;
}

SavedSearch SavedSearches::create(const SavedSearch& search, IfTaken if_taken) {
  check_owner(search.owner);
  check_sizes(search);
  return write(session_, arena_, [&](Editor& editor) {
    const Record* stored = find_search(editor, user_, search.name);
    if (stored != nullptr && if_taken == IfTaken::Fail) throw_taken(user_, search.name);
    return plan_save(editor, user_, search, stored);
  });
}

SavedSearch SavedSearches::update(const SavedSearch& search) {
  check_owner(search.owner);
  if (!search.guid) throw Error(Code::InvalidObjectId, "updating a saved search needs its guid");
  check_sizes(search);
  return write(session_, arena_, [&](Editor& editor) {
    const Record& stored = editor.require(*search.guid);
    if (const SavedSearch old = search_in(stored, editor.types()); old.owner != user_) {
      throw Error(Code::SavedSearchMoved,
                  cat("saved search ", in_quotes(old.name), " cannot move from role ",
                      in_quotes(old.owner), " to ", in_quotes(user_)));
    }
    const Record* holder = find_search(editor, user_, search.name);
    if (holder != nullptr && holder->id != stored.id) throw_taken(user_, search.name);
    return plan_save(editor, user_, search, &stored);
  });
}

void SavedSearches::remove(const Guid& guid) {
  write(session_, arena_, [&](Editor& editor) {
    const Record& stored = editor.require(guid);
    check_owner(search_in(stored, editor.types()).owner);
    const graph::VertexId id = stored.id;
    return plan_delete(editor, {&id, 1});
  });
}

}  // namespace metagraph::catalog
