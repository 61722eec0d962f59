// The SQL functions that keep and run the calling role's saved searches.

#include "metagraph/base/json_text.h"
#include "metagraph/catalog/screened_session.h"
#include "metagraph/formats/saved_search_json.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/session.h"
#include "metagraph/search/dsl_plan.h"

namespace metagraph::pg {
namespace {

using catalog::SavedSearch;
using catalog::SavedSearches;
using catalog::SearchType;
using catalog::Session;

// A role's searches are its own business, so the level to read is enough, whatever policies say.
void with_searches(Call& call, Purpose purpose,
                   const std::function<void(SavedSearches&, Session&)>& work) {
  const std::string_view role = role_name(GetUserId());
  with_session(call.tenant(), purpose, Level::Read, [&](Session& session) {
    catalog::ScreenedSession exempt(session.unscreened(), nullptr);
    SavedSearches searches(exempt, role, call.arena());
    work(searches, session);
  });
}

void check_owner(const Call& call, const SavedSearches& searches, int argument) {
  searches.check_owner(call.bytes_or_empty(argument));
}

// By the arguments name, guid and owner.
SavedSearch chosen(const Call& call, SavedSearches& searches) {
  if (call.is_null(0) == call.is_null(1)) {
    throw Error(Code::InvalidParameters, "give either the name or the guid of a saved search");
  }
  check_owner(call, searches, 2);
  return call.is_null(0) ? searches.with_guid(call.guid(1)) : searches.named(call.bytes(0));
}

}  // namespace

METAGRAPH_FUNCTION(save_search) {
  if (call.is_null(1) == call.is_null(2)) {
    throw Error(Code::InvalidParameters, "give either a DSL query or a basic search to save");
  }
  Arena& arena = call.arena();
  const bool is_basic = call.is_null(1);
  const json::Value parameters =
      is_basic ? call.json(2) : json::Object(arena).add("query", call.bytes(1)).value();
  const SavedSearch search{.name = call.bytes(0),
                           .type = is_basic ? SearchType::Basic : SearchType::Advanced,
                           .parameters = formats::stored_parameters(parameters, arena)};
  with_searches(call, Purpose::Write, [&](SavedSearches& searches, Session& session) {
    // A mistake is best told now, and not when the search is run.
    if (!is_basic) search::dsl::plan_of(session, {.query = call.bytes(1)});
    call.set_result(searches.create(search, SavedSearches::IfTaken::Replace).guid);
  });
}

METAGRAPH_FUNCTION(create_saved_search) {
  const SavedSearch search = formats::read_saved_search(call.json(0), call.arena());
  with_searches(call, Purpose::Write, [&](SavedSearches& searches, Session&) {
    const SavedSearch saved = searches.create(search, SavedSearches::IfTaken::Fail);
    call.set_result(formats::write_saved_search(saved, call.arena()));
  });
}

METAGRAPH_FUNCTION(update_saved_search) {
  const SavedSearch search = formats::read_saved_search(call.json(0), call.arena());
  with_searches(call, Purpose::Write, [&](SavedSearches& searches, Session&) {
    call.set_result(formats::write_saved_search(searches.update(search), call.arena()));
  });
}

METAGRAPH_FUNCTION(delete_saved_search) {
  with_searches(call, Purpose::Write, [&](SavedSearches& searches, Session&) {
    searches.remove(*chosen(call, searches).guid);
  });
}

METAGRAPH_FUNCTION(get_saved_search) {
  with_searches(call, Purpose::Read, [&](SavedSearches& searches, Session&) {
    call.set_result(formats::write_saved_search(chosen(call, searches), call.arena()));
  });
}

METAGRAPH_FUNCTION(run_saved_search) {
  with_searches(call, Purpose::Read, [&](SavedSearches& searches, Session& session) {
    call.set_result(formats::run_saved_search(session, chosen(call, searches), call.arena()));
  });
}

METAGRAPH_FUNCTION(get_saved_searches) {
  with_searches(call, Purpose::Read, [&](SavedSearches& searches, Session&) {
    check_owner(call, searches, 0);
    const auto all = searches.list();
    if (!all) return;
    json::Array out(call.arena());
    for (const SavedSearch& each : *all) out.add(formats::write_saved_search(each, call.arena()));
    call.set_result(out.value());
  });
}

METAGRAPH_FUNCTION(list_saved_searches) {
  with_searches(call, Purpose::Read, [&](SavedSearches& searches, Session&) {
    for (const SavedSearch& each : searches.list().value_or(std::span<const SavedSearch>())) {
      Arena row;
      call.add_row({each.guid, each.name, name_of(*each.type), json::parse(each.parameters, row),
                    each.ui_parameters});
    }
  });
}

}  // namespace metagraph::pg
