// An entity that transforms are changing, and what they need to know about the import.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "metagraph/base/json.h"

namespace metagraph::cli::importing {

/// Whatever is put into it must live as long as its arena.
class Draft {
 public:
  Draft(json::Value entity, Arena& arena);

  Arena& arena() const { return arena_; }
  std::string_view type_name() const { return entity_["typeName"].text(); }
  std::string_view guid() const { return entity_["guid"].text(); }

  /// Null if it has none.
  json::Value get(std::string_view attribute) const;
  void set(std::string_view attribute, json::Value value);
  void set_text(std::string_view attribute, std::string_view text);
  /// Also where it is sent as a relationship.
  void clear(std::string_view attribute);

  void add_tag(std::string_view name);
  void remove_tag(std::string_view name);
  void mark_deleted();

  json::Value value() const { return entity_; }

 private:
  void set_field(std::string_view key, json::Value value);

  json::Value entity_;
  Arena& arena_;
};

using Edit = std::function<void(Draft&)>;

struct Surroundings {
  /// Each entity type, with itself and all its supertypes.
  std::map<std::string, std::set<std::string, std::less<>>, std::less<>> ancestors;
  /// The items that the exports were asked for.
  std::vector<json::Value> top_level;

  /// Throws Error if there is no such entity type.
  void require_type(std::string_view name) const;
  bool is_a(const Draft& entity, std::string_view type) const;
  bool is_top_level(const Draft& entity) const;
};

std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);

}  // namespace metagraph::cli::importing
