#include "metagraph/catalog/row_import.h"

#include <algorithm>
#include <unordered_set>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"

namespace metagraph::catalog {

std::vector<std::string_view> items_in(std::string_view cell) {
  std::vector<std::string_view> items;
  while (!cell.empty()) {
    checkpoint();
    const std::string_view part = cell.substr(0, cell.find('|'));
    if (const std::string_view item = trimmed(part); !item.empty()) items.push_back(item);
    cell.remove_prefix(std::min(part.size() + 1, cell.size()));
  }
  return items;
}

json::Value list_in(std::string_view cell, Arena& arena) {
  json::Array list(arena);
  for (const std::string_view item : items_in(cell)) list.add(json::Value::string(item));
  return list.value();
}

json::Value pairs_in(std::string_view cell, Arena& arena) {
  json::Object pairs(arena);
  std::pmr::unordered_set<std::string_view> keys(&arena);
  for (const std::string_view item : items_in(cell)) {
    checkpoint();
    const std::size_t colon = item.find(':');
    if (colon == 0 || colon == std::string_view::npos) {
      throw Error(Code::InvalidValue, cat(in_quotes(item), " is not a key and a value"),
                  R"(Write "key:value", with "|" between pairs.)");
    }
    const std::string_view key = trimmed(item.substr(0, colon));
    if (!keys.insert(key).second) {
      throw Error(Code::InvalidValue, cat("the key ", in_quotes(key), " has two values"));
    }
    pairs.add(key, trimmed(item.substr(colon + 1)));
  }
  return pairs.value();
}

void ImportReport::sort() {
  std::ranges::stable_sort(imported, {}, &RowOutcome::row);
  std::ranges::stable_sort(failed, {}, &RowOutcome::row);
}

std::string remarks_on(const Error& error) {
  if (ends_the_call(error)) throw error;
  return error.hint().empty() ? error.message() : cat(error.message(), ". ", error.hint());
}

}  // namespace metagraph::catalog
