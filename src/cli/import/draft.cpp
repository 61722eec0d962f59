#include "metagraph/cli/import/draft.h"

#include <algorithm>
#include <cwctype>

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"

namespace metagraph::cli::importing {
namespace {

std::string each_letter(std::string_view text, std::wint_t (*change)(std::wint_t)) {
  std::string changed;
  while (!text.empty()) changed += utf8_of(change(pop_code_point(text)));
  return changed;
}

}  // namespace

Draft::Draft(json::Value entity, Arena& arena) : entity_(entity), arena_(arena) {}

json::Value Draft::get(std::string_view attribute) const {
  return entity_["attributes"][attribute];
}

void Draft::set(std::string_view attribute, json::Value value) {
  set_field("attributes", with_member(entity_["attributes"], attribute, value, arena_));
}

void Draft::set_text(std::string_view attribute, std::string_view text) {
  set(attribute, json::copied(text, arena_));
}

void Draft::clear(std::string_view attribute) {
  set(attribute, {});
  const json::Value related = entity_["relationshipAttributes"];
  if (related.find(attribute) == nullptr) return;
  set_field("relationshipAttributes", with_member(related, attribute, {}, arena_));
}

void Draft::add_tag(std::string_view name) {
  json::Array tags(arena_);
  for (const json::Value tag : entity_["classifications"].elements()) {
    if (tag["typeName"].text() == name) return;
    tags.add(tag);
  }
  set_field("classifications",
            tags.add(json::Object(arena_).add("typeName", name).value()).value());
}

void Draft::remove_tag(std::string_view name) {
  json::Array tags(arena_);
  for (const json::Value tag : entity_["classifications"].elements()) {
    if (tag["typeName"].text() != name) tags.add(tag);
  }
  set_field("classifications", tags.value());
}

void Draft::mark_deleted() { set_field("status", json::Value::string("DELETED")); }

void Draft::set_field(std::string_view key, json::Value value) {
  entity_ = with_member(entity_, key, value, arena_);
}

void Surroundings::require_type(std::string_view name) const {
  if (ancestors.contains(name)) return;
  throw Error(Code::InvalidParameters, cat(in_quotes(name), " is no entity type"));
}

bool Surroundings::is_a(const Draft& entity, std::string_view type) const {
  const auto found = ancestors.find(entity.type_name());
  return found != ancestors.end() && found->second.contains(type);
}

bool Surroundings::is_top_level(const Draft& entity) const {
  return std::ranges::any_of(top_level, [&](json::Value item) {
    if (!item["guid"].text().empty())
      return equal_ignoring_case(item["guid"].text(), entity.guid());
    return item["typeName"].text() == entity.type_name() &&
           std::ranges::all_of(item["uniqueAttributes"].members(), [&](const json::Member& unique) {
             return entity.get(unique.key).text() == unique.value.text();
           });
  });
}

std::string lower_case(std::string_view text) { return each_letter(text, std::towlower); }

std::string upper_case(std::string_view text) { return each_letter(text, std::towupper); }

}  // namespace metagraph::cli::importing
