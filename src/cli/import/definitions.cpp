#include "metagraph/cli/import/definitions.h"

#include <algorithm>
#include <array>

#include "metagraph/base/error.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"

namespace metagraph::cli::importing {
namespace {

constexpr std::array kLists{"enumDefs",   "structDefs",       "classificationDefs",
                            "entityDefs", "relationshipDefs", "businessMetadataDefs"};

template <typename Keys>
bool has_any(json::Value document, const Keys& keys) {
  return std::ranges::any_of(keys, [&](const char* key) { return document.find(key) != nullptr; });
}

// Most documents are of entities, and parsing those would halve the speed of reading.
bool may_define(const std::string& text) {
  return text.find("Defs\"") != std::string::npos || text.find("patches\"") != std::string::npos;
}

}  // namespace

bool Definitions::take_from(const Document& document) {
  if (!may_define(document.text)) return false;
  Arena arena;
  json::Value parsed;
  try {
    parsed = parse_document(document, arena);
  } catch (const Error& error) {
    if (error.code() == Code::BadRequest) throw;
    return false;
  }
  const bool has_patches = parsed.find("patches") != nullptr;
  const bool has_types = has_any(parsed, kLists);
  if (has_types) add_lists(document.place, parsed);
  if (has_patches) {
    count_bytes(document.place, document.text.size());
    patch_files_.push_back(document);
  }
  return (has_types || has_patches) &&
         !has_any(parsed, std::array{"entity", "entities", "referredEntities", "typeName"});
}

void Definitions::add(const Document& document) {
  Arena arena;
  const json::Value parsed = parse_document(document, arena);
  if (!parsed.is_object()) {
    throw Error(Code::InvalidFile, cat(document.place, ": it holds no lists of definitions"));
  }
  add_lists(document.place, parsed);
}

// Lists with other names go along, so that the server can tell of a misspelt one.
void Definitions::add_lists(const std::string& place, json::Value document) {
  for (const auto& [list, definitions] : document.members()) {
    if (list == "entities" || list == "patches") continue;
    if (list.ends_with("Defs") && !definitions.is_array() && !definitions.is_null()) {
      throw Error(Code::InvalidFile, cat(place, ": ", abridged(list), " is not a list"));
    }
    for (const json::Value definition : definitions.elements()) {
      const std::string text = json::dump_in_order(definition);
      std::vector<std::size_t>& versions = versions_[std::string(definition["name"].text())];
      const std::size_t hash = StringHash()(cat(list, text));
      if (std::ranges::count(versions, hash) > 0) continue;
      count_bytes(place, text.size());
      versions.push_back(hash);
      rounds_.resize(std::max(rounds_.size(), versions.size()));
      std::string& elements = rounds_[versions.size() - 1][json::dump(json::Value::string(list))];
      elements += cat(elements.empty() ? "" : ",", text);
    }
  }
}

void Definitions::count_bytes(const std::string& place, std::size_t more) {
  constexpr std::size_t kBookkeeping = 256;
  bytes_ += more + kBookkeeping;
  if (bytes_ <= kLargestDocument) return;
  throw Error(Code::LimitExceeded,
              cat(place, ": the type definitions exceed ", kLargestDocument >> 20U, " MB"));
}

std::vector<std::string> Definitions::merged() const {
  std::vector<std::string> documents;
  for (const auto& lists : rounds_) {
    std::string members;
    for (const auto& [key, elements] : lists) {
      members += cat(members.empty() ? "" : ",", key, ":[", elements, ']');
    }
    documents.push_back(cat('{', members, '}'));
  }
  return documents;
}

}  // namespace metagraph::cli::importing
