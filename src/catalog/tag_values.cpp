#include "metagraph/catalog/tag_values.h"

#include <algorithm>
#include <chrono>

#include "metagraph/base/ascii.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/flows.h"
#include "metagraph/catalog/lookup.h"
#include "metagraph/graph/values.h"
#include "metagraph/types/names.h"

namespace metagraph::catalog {
namespace {

using graph::Tagging;

constexpr std::size_t kMostTypesInHint = 8;

// Times of this shape sort as text does.
bool is_valid_time(std::string_view text) {
  constexpr std::string_view kShape = "0000/00/00 00:00:00";
  const auto fits = [](char c, char shape) {
    return shape == '0' ? ascii::is_digit(c) : c == shape;
  };
  if (!std::ranges::equal(text, kShape, fits)) return false;
  const auto number = [&](std::size_t at, std::size_t size = 2) {
    return std::stoi(std::string(text.substr(at, size)));
  };
  return (std::chrono::year(number(0, 4)) / number(5) / number(8)).ok() && number(11) < 24 &&
         number(14) < 60 && number(17) < 60;
}

std::string encode_period(json::Value period, Session& session, Arena& arena) {
  constexpr std::array<std::string_view, 3> kKeys{"startTime", "endTime", "timeZone"};
  const auto reject = [&](std::string_view problem, std::string hint = {}) {
    throw Error(Code::InvalidParameters,
                cat("validity period ", json::excerpt(period), ": ", problem), std::move(hint));
  };
  if (!period.is_object()) reject("it is not an object");
  std::vector<graph::MapEntry> entries;
  for (const auto& [key, value] : period.members()) {
    if (std::ranges::count(kKeys, key) == 0) {
      reject(cat(in_quotes(key), " is not startTime, endTime or timeZone"));
    }
    if (value.is_null() || (value.is_string() && value.text().empty())) continue;
    if (key == "timeZone") {
      if (!value.is_string() || !session.knows_time_zone(value.text())) {
        reject("the time zone is unknown", R"(Write it as "Europe/Paris" or "UTC".)");
      }
    } else if (!is_valid_time(value.text())) {
      reject(cat(key, " is not valid"), R"(Write it as "2030/12/31 23:59:59".)");
    }
    std::string text;
    graph::put_string(text, value.text());
    entries.push_back({key, arena.copy(text)});
  }
  const std::string_view end = period["endTime"].text();
  if (!end.empty() && end < period["startTime"].text()) reject("it ends before it starts");
  std::string out;
  graph::put_map(out, std::move(entries));
  return out;
}

Bytes encode_periods(json::Value periods, Session& session, Arena& arena) {
  std::string out;
  for (const json::Value period : periods.elements()) {
    checkpoint();
    if (out.empty()) graph::put_tag(out, graph::Tag::Array);
    put_sized(out, encode_period(period, session, arena));
  }
  return arena.copy(out);
}

Bytes encode_attributes(Editor& editor, const types::Type& type, json::Value sent, Bytes stored,
                        TagMode mode, Omissions& omissions, std::int64_t* skipped) {
  const auto resolve = [&](json::Value reference) -> std::optional<graph::InlineReference> {
    const types::ObjectId id = types::ObjectId::read(reference);
    const graph::Record* target = find_object(editor.graph(), editor.types(), id);
    if (target != nullptr) return graph::InlineReference{target->guid, target->type};
    if (skipped == nullptr)
      throw Error(Code::ReferenceNotFound, cat(id.describe(), " does not exist"));
    ++*skipped;
    return std::nullopt;
  };
  types::ValueEncoder encoder({.partial = mode == TagMode::Partial,
                               .keep_nulls = mode == TagMode::Import,
                               .require_mandatory = mode != TagMode::Import,
                               .resolve = resolve,
                               .ignored = &omissions.attributes});
  try {
    // As in Atlas, a tag that is sent without attributes gets no defaults.
    return editor.arena().copy(
        encoder.fields(type, sent, stored, stored.empty() && !sent.members().empty()));
  } catch (const Error& error) {
    if (ends_the_call(error) || describe(error.code()).http_status != 404) throw;
    throw Error(Code::InvalidParameters, error.message(), error.hint());
  }
}

void check_entity_type(const types::Type& holder, const types::Type& tag) {
  if (may_have_tag(holder, tag)) return;
  std::vector<std::string_view> allowed;
  for (const types::Type* each : tag.allowed_entity_types) {
    const auto is_allowed = [&](const types::Type* other) { return may_have_tag(*other, tag); };
    if (std::ranges::none_of(each->ancestors, is_allowed)) allowed.emplace_back(each->name());
  }
  std::ranges::sort(allowed);
  std::string list;
  for (std::size_t i = 0; i < std::min(allowed.size(), kMostTypesInHint); ++i) {
    list += cat(i == 0 ? "" : ", ", allowed[i]);
  }
  throw Error(
      Code::WrongTypeForTag, cat("it cannot be put on a ", holder.name()),
      cat("Its entityTypes allow ", list, allowed.size() > kMostTypesInHint ? " and more." : "."));
}

}  // namespace

const types::Type& tag_type(const types::Registry& types, std::string_view name) {
  return types.require(name, types::Category::Classification, Code::UnknownClassification);
}

std::optional<Tagging> direct_tagging(Editor& editor, const graph::TagId& id) {
  const std::optional<Tagging> found = editor.tags().tagging(id);
  return found && found->source_state != graph::SourceState::Purged ? found : std::nullopt;
}

std::optional<Tagging> own_tagging(const graph::TagId& id, Bytes value) {
  if (value.empty()) return std::nullopt;
  const Tagging tagging = graph::decode_tagging(id, value);
  return tagging.source_state != graph::SourceState::Purged ? std::optional(tagging) : std::nullopt;
}

bool put_tag(Editor& editor, const graph::Record& entity, const TagInput& input, TagMode mode,
             Omissions& omissions, std::int64_t* skipped) {
  const types::Type& type = tag_type(editor.types(), input.type_name);
  const graph::TagId id{type.symbol, entity.id};
  const std::optional<Tagging> stored = direct_tagging(editor, id);
  const bool is_import = mode == TagMode::Import;
  Tagging tagging = stored && !is_import ? *stored : Tagging{.id = id, .propagates = !is_import};
  if (!stored && !is_import) mode = TagMode::Whole;
  try {
    tagging.attributes = encode_attributes(editor, type, input.attributes, tagging.attributes, mode,
                                           omissions, skipped);
    if (!input.periods.is_null()) {
      tagging.periods = encode_periods(input.periods, editor.session(), editor.arena());
    }
    // Atlas does not check the tags that come with a new entity, so its exports may misfit.
    if (!stored && !is_import) check_entity_type(editor.type_of(entity), type);
  } catch (const Error& error) {
    throw error.within(cat("tag ", in_quotes(type.name())));
  }
  tagging.propagates = input.propagate.value_or(tagging.propagates);
  tagging.leaves_with_source = input.leaves_with_source.value_or(tagging.leaves_with_source);
  if (stored && stored->says_the_same(tagging)) return false;

  tagging.source_guid = entity.guid;
  tagging.source_state = entity.deleted ? graph::SourceState::Deleted : graph::SourceState::Active;
  tagging.created = stored ? stored->created : editor.stamp();
  tagging.updated = editor.stamp();
  editor.tags().put(tagging);
  return true;
}

bool is_foreign(const TagInput& input, const graph::Record& entity, std::string_view sent_guid) {
  return !input.source_guid.empty() && input.source_guid != sent_guid &&
         Guid::parse(input.source_guid) != entity.guid;
}

}  // namespace metagraph::catalog
