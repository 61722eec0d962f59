// The SQL functions that define and show types.

#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/screen.h"
#include "metagraph/catalog/type_store.h"
#include "metagraph/formats/bundled_models.h"
#include "metagraph/formats/model_files.h"
#include "metagraph/formats/type_filter.h"
#include "metagraph/pg/call.h"
#include "metagraph/pg/session.h"
#include "metagraph/pg/type_import.h"
#include "metagraph/types/definition_json.h"

namespace metagraph::pg {
namespace {

using catalog::Privilege;
using catalog::Session;
using types::Change;
using types::Registry;
using types::TypeDefs;

void changing_types(Call& call, const SessionWork& work) {
  const catalog::Privileges any{Privilege::TypeCreate, Privilege::TypeUpdate,
                                Privilege::TypeDelete};
  with_session(call.tenant(), Purpose::ChangeTypes, any, work);
}

TypeDefs definitions_in(json::Value document) {
  types::Problems problems;
  TypeDefs defs = types::read_definitions(document, problems);
  types::throw_first_error(problems);
  for (const types::Problem& problem : problems) warn(problem.message, problem.hint);
  return defs;
}

// The types of `these` that `others` lacks, or has otherwise.
json::Value differing(const Registry& these, const Registry& others, Arena& arena) {
  std::vector<const types::Type*> found;
  for (const types::Type& type : these.all()) {
    const types::Type* other = others.find(type.name());
    if (other == nullptr || other->def != type.def) found.push_back(&type);
  }
  return types::write_definitions(found, arena);
}

// An update may give only the guid.
const types::Type* type_of(const types::TypeDef& def, const Registry& registry) {
  if (!def.name.empty()) return registry.find(def.name);
  return &*std::ranges::find(registry.all(), def.guid,
                             [](const types::Type& type) { return type.def.guid; });
}

// Returns each requested definition as it is now stored, changed or not, in the caller's order.
void define(Call& call, Change (*make)(const Registry&, TypeDefs, const types::Author&)) {
  changing_types(call, [&](Session& session) {
    const TypeDefs requested = definitions_in(call.json(0));
    const Change change = make(session.types(), requested, catalog::author_of(session));
    catalog::apply_change(session, change);
    for (const types::Problem& problem : change.problems) warn(problem.message, problem.hint);
    std::vector<const types::Type*> stored;
    for (const types::TypeDef& def : requested) stored.push_back(type_of(def, *change.registry));
    call.set_result(types::write_definitions(catalog::shown_among(session, stored), call.arena()));
  });
}

// Returns the types that are new or gained something.
void add_missing(Call& call, Session& session, TypeDefs defs) {
  const Change change =
      types::import_types(session.types(), std::move(defs), catalog::author_of(session));
  catalog::apply_change(session, change);
  call.set_result(differing(*change.registry, session.types(), call.arena()));
}

// A name, an array of names, or definitions.
std::vector<std::string> names_in(json::Value document) {
  if (document.is_string()) return {std::string(document.text())};
  std::vector<std::string> names;
  if (!document.is_array()) {
    for (types::TypeDef& def : definitions_in(document)) names.push_back(std::move(def.name));
  }
  for (const json::Value name : document.elements()) {
    if (!name.is_string()) {
      throw Error(Code::BadRequest, cat(json::excerpt(name), " is not a type's name"));
    }
    names.emplace_back(name.text());
  }
  return names;
}

void answer_with(Call& call, Session& session, const types::Type& type) {
  require_privilege(session, catalog::Use::of_type(Privilege::TypeRead, type));
  call.set_result(types::write_definition(type, call.arena()));
}

void write_filtered(Call& call, decltype(&types::write_definitions) write) {
  reading(call.tenant(), [&](Session& session) {
    const json::Value filter = call.json_or_null(0);
    call.set_result(
        write(catalog::shown_among(session, formats::filter_types(session.types(), filter)),
              call.arena()));
  });
}

}  // namespace

METAGRAPH_FUNCTION(create_types) { define(call, types::create_types); }

METAGRAPH_FUNCTION(update_types) { define(call, types::update_types); }

void import_types(Call& call, json::Value definitions) {
  changing_types(
      call, [&](Session& session) { add_missing(call, session, definitions_in(definitions)); });
}

METAGRAPH_FUNCTION(add_models) {
  const auto names = call.strings(0);
  const std::vector<std::string> models(names.begin(), names.end());
  changing_types(call, [&](Session& session) {
    add_missing(call, session, formats::bundled_definitions(models));
  });
}

METAGRAPH_FUNCTION(import_types) { import_types(call, call.json(0)); }

METAGRAPH_FUNCTION(delete_types) {
  changing_types(call, [&](Session& session) {
    const Change change = types::delete_types(session.types(), names_in(call.json(0)));
    catalog::apply_change(session, change);
    call.set_result(differing(session.types(), *change.registry, call.arena()));
  });
}

METAGRAPH_FUNCTION(validate_types) {
  reading(call.tenant(), [&](Session& session) {
    types::Problems problems;
    TypeDefs defs = types::read_definitions(call.json(0), problems);
    if (!defs.empty() || problems.empty()) {
      std::ranges::move(types::create_or_update_types(session.types(), std::move(defs),
                                                      catalog::author_of(session))
                            .problems,
                        std::back_inserter(problems));
    }
    for (const types::Problem& problem : problems) {
      call.add_row(
          {problem.phase,
           std::string_view(problem.severity == types::Severity::Error ? "error" : "warning"),
           unless_empty(problem.type_name), unless_empty(problem.attribute),
           std::string_view(describe(problem.code).atlas_code), std::string_view(problem.message),
           unless_empty(problem.hint)});
    }
  });
}

METAGRAPH_FUNCTION(load_model) {
  changing_types(call, [&](Session& session) {
    formats::SettledPatches settled;
    for (const auto& [id, state] : catalog::read_patch_states(session.store())) {
      const bool applied = state == formats::name_of(formats::Outcome::Applied);
      settled[id] = applied ? formats::Outcome::Applied : formats::Outcome::Skipped;
    }
    // The session outlives this pointer, which therefore owns nothing.
    const std::shared_ptr<const Registry> current(std::shared_ptr<void>(), &session.types());
    const formats::ModelResult result =
        formats::apply_model_file(current, call.json(0), catalog::author_of(session), settled);
    catalog::PatchStates states;
    for (const auto& [id, outcome] : settled) states.emplace(id, formats::name_of(outcome));
    catalog::change_types(session, *result.registry, states);
    for (const formats::ModelStep& step : result.steps) {
      call.add_row({std::string_view(step.type_name), unless_empty(step.patch_id),
                    formats::name_of(step.outcome), unless_empty(step.message)});
    }
  });
}

METAGRAPH_FUNCTION(get_type) {
  if (call.is_null(0)) return;
  reading(call.tenant(), [&](Session& session) {
    answer_with(call, session, session.types().require(call.bytes(0)));
  });
}

METAGRAPH_FUNCTION(get_definition) {
  reading(call.tenant(), [&](Session& session) {
    const types::Type& type =
        formats::pick_type(session.types(), call.optional(&Call::bytes, 0),
                           call.optional(&Call::guid, 1), call.optional(&Call::bytes, 2));
    answer_with(call, session, type);
  });
}

METAGRAPH_FUNCTION(get_types) { write_filtered(call, types::write_definitions); }

METAGRAPH_FUNCTION(get_type_headers) { write_filtered(call, formats::write_type_headers); }

METAGRAPH_FUNCTION(list_types) {
  reading(call.tenant(), [&](Session& session) {
    for (const types::Type& type : session.types().all()) {
      if (!shows(session, type)) continue;
      const types::TypeDef& def = type.def;
      const std::vector<std::string_view> parents(def.super_types.begin(), def.super_types.end());
      Arena arena;
      call.add_row({std::string_view(def.name), types::name_of(def.category), std::span(parents),
                    unless_empty(def.service_type), std::string_view(def.description),
                    std::string_view(def.type_version), def.version, def.guid,
                    types::write_definition(type, arena)});
    }
  });
}

}  // namespace metagraph::pg
