#include "metagraph/formats/tag_requests.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/lookup.h"
#include "metagraph/catalog/marks.h"
#include "metagraph/catalog/records.h"
#include "metagraph/catalog/screened_session.h"
#include "metagraph/catalog/tag_values.h"
#include "metagraph/catalog/tagging.h"
#include "metagraph/formats/json_fields.h"
#include "metagraph/formats/tag_json.h"

namespace metagraph::formats {
namespace {

using catalog::Expecting;
using catalog::Session;
using catalog::TagInput;

// Returns the error, if it is the fault of one entity. Such an error comes before any write.
template <typename Work>
std::optional<Error> attempt(Work work) {
  checkpoint();
  try {
    work();
    return std::nullopt;
  } catch (const Error& error) {
    if (ends_the_call(error)) throw;
    return error;
  }
}

const graph::Record& require_object(graph::Workspace& graph, const types::Registry& types,
                                    const types::ObjectId& id) {
  if (const graph::Record* record = catalog::find_object(graph, types, id)) return *record;
  throw Error(id.guid.empty() ? Code::UniqueValueNotFound : Code::EntityNotFound,
              cat(id.describe(), " does not exist"));
}

std::vector<types::ObjectId> targets_in(json::Value request, const types::Registry& types) {
  std::vector<types::ObjectId> targets;
  for (const json::Value guid : array_in(request, "entityGuids").elements()) {
    if (guid.text().empty()) reject("entityGuids", request["entityGuids"], "an array of guids");
    targets.push_back({guid.text()});
  }
  if (const std::string_view type = text_in(request, "entityTypeName"); !type.empty()) {
    types.require(type, types::Category::Entity, Code::UnknownEntityType);
    for (const json::Value unique : array_in(request, "entitiesUniqueAttributes").elements()) {
      targets.push_back({{}, type, unique});
    }
  }
  return targets;
}

std::vector<std::string_view> direct_tags(Session& session, const graph::Record& entity,
                                          Arena& arena) {
  catalog::MarkReader marks(session, arena);
  marks.load(std::array{&entity}, catalog::MarkReader::Terms::Left);
  std::vector<std::string_view> names;
  for (const catalog::HeldTag& tag : marks.of(entity.id).tags) {
    const graph::TagId id = tag.tagging->id;
    if (id.source == entity.id) names.push_back(session.types().symbols().name(id.type));
  }
  return names;
}

std::vector<std::string> match_header(Session& session, json::Value header,
                                      catalog::Omissions& omissions) {
  Arena arena;
  catalog::ScreenedSession shown(session);
  graph::Workspace graph(shown.store(), arena);
  const graph::Record& entity = require_object(
      graph, session.types(), {{}, text_in(header, "typeName"), object_in(header, "attributes")});
  std::vector<TagInput> wanted = read_tags(array_in(header, "classifications"));
  // The header's guids are those of another catalog, and only tell its copies from its own tags.
  std::erase_if(wanted, [own = text_in(header, "guid")](const TagInput& tag) {
    return !own.empty() && !tag.source_guid.empty() && tag.source_guid != own;
  });

  const types::Type& type = session.types().at(entity.type);
  const std::array guids{entity.guid};
  std::vector<std::string> lines;
  const auto step = [&](const char* verb, std::string_view tag, auto work) {
    const std::optional<Error> error = attempt(work);
    lines.push_back(cat(verb, ':', entity.guid.to_string(), ':', type.name(), ':',
                        catalog::qualified_name(type, entity).value_or(""), " -> ", tag,
                        error ? cat(":(Partial) ", error->message()) : ":(Done)"));
  };
  const std::vector<std::string_view> held = direct_tags(shown, entity, arena);
  for (const std::string_view name : held) {
    if (std::ranges::count(wanted, name, &TagInput::type_name) > 0) continue;
    step("Delete", name, [&] { catalog::untag_entities(session, guids, name, {}); });
  }
  for (TagInput& tag : wanted) {
    tag.source_guid = {};
    const bool is_held = std::ranges::count(held, tag.type_name) > 0;
    step(is_held ? "Update" : "Add", tag.type_name, [&] {
      catalog::tag_entities(session, guids, {&tag, 1},
                            is_held ? Expecting::Tagged : Expecting::Untagged, omissions);
    });
  }
  return lines;
}

}  // namespace

std::int64_t associate_classification(Session& session, json::Value request, OnFailure on_failure,
                                      catalog::Omissions& omissions, Arena& arena) {
  const std::vector<TagInput> tags = read_tags(object_in(request, "classification"));
  if (tags.empty()) throw Error(Code::InvalidParameters, "the request has no classification");
  catalog::tag_type(session.types(), tags[0].type_name);

  std::vector<Guid> guids;
  catalog::ScreenedSession shown(session);
  graph::Workspace graph(shown.store(), arena);
  for (const types::ObjectId& id : targets_in(request, session.types())) {
    const std::optional<Error> error =
        attempt([&] { guids.push_back(require_object(graph, session.types(), id).guid); });
    if (error && on_failure == OnFailure::Stop) throw Error(*error);
  }
  if (guids.empty()) {
    throw Error(Code::InvalidParameters, "the request names no entity that exists",
                "Give entityGuids, or entityTypeName and entitiesUniqueAttributes.");
  }

  std::int64_t count = 0;
  const auto tag = [&](std::span<const Guid> some) {
    return attempt([&] {
      count += catalog::tag_entities(session, some, tags, Expecting::Untagged, omissions);
    });
  };
  if (const std::optional<Error> error = tag(guids)) {
    if (on_failure == OnFailure::Stop) throw Error(*error);
    for (const Guid& guid : guids) tag({&guid, 1});
  }
  return count;
}

json::Value set_classifications(Session& session, json::Value request,
                                catalog::Omissions& omissions, Arena& arena) {
  const json::Value headers = object_in(request, "guidHeaderMap");
  if (headers.is_null()) throw Error(Code::InvalidParameters, "the request has no guidHeaderMap");
  json::Array log(arena);
  for (const json::Member& header : headers.members()) {
    const std::optional<Error> error = attempt([&] {
      for (const std::string& line : match_header(session, header.value, omissions)) {
        log.add(json::copied(line, arena));
      }
    });
    if (error) {
      log.add(
          json::copied(cat("Entity:", header.key, ":[", error->message(), "]:(Skipped)"), arena));
    }
  }
  return log.value();
}

}  // namespace metagraph::formats
