#include "metagraph/catalog/openlineage_tables.h"

#include <algorithm>

#include "metagraph/base/ascii.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"

namespace metagraph::catalog::openlineage {
namespace {

using Spellings = std::vector<std::string_view>;

// Whether a word needs quotes depends on its server's keywords, so both forms are tried.
Spellings followed_by(const Spellings& prefixes, std::string_view part, Arena& arena) {
  std::string quoted = "\"";
  std::string folded;
  for (const char c : part) {
    quoted.append(c == '"' ? 2 : 1, c);
    folded += ascii::to_lower(c);
  }
  quoted += '"';
  std::vector<std::string> forms{quoted, folded};
  if (part.size() > 2 && part.starts_with('"') && part.ends_with('"')) {
    // Tracking writes no capital without quotes, so this cannot find a name in another case.
    forms = {std::string(part), std::string(part.substr(1, part.size() - 2)), quoted};
  }
  Spellings longer;
  for (const std::string_view prefix : prefixes) {
    for (const std::string& each : forms) {
      longer.push_back(arena.copy(cat(prefix, prefix.empty() ? "" : ".", each)));
    }
  }
  return longer;
}

// The first dot that is not within the quotes of a leading part.
std::size_t end_of_part(std::string_view name) {
  std::size_t from = 0;
  while (from < name.size() && name[from] == '"') {
    const std::size_t closing = name.find('"', from + 1);
    if (closing == std::string_view::npos) break;
    from = closing + 1;
  }
  return name.find('.', from);
}

const graph::Record* first_named(Writer& writer, const types::Type& type, const Spellings& names) {
  for (const std::string_view name : names) {
    if (const graph::Record* found = writer.named(type, name)) return found;
  }
  return nullptr;
}

}  // namespace

const graph::Record* find_table(Writer& writer, const Name& name) {
  const types::Type* type = writer.editor().types().find("pg_relation");
  if (type == nullptr || !name.space.starts_with("postgres://")) {
    return nullptr;
  }
  Spellings spellings{""};
  std::string_view rest = name.name;
  for (int part = 0; part < 2; ++part) {
    const std::size_t dot = end_of_part(rest);
    if (dot == std::string_view::npos) return nullptr;
    spellings = followed_by(spellings, rest.substr(0, dot), writer.editor().arena());
    rest.remove_prefix(dot + 1);
  }
  spellings = followed_by(spellings, rest, writer.editor().arena());
  writer.load_names(*type, spellings);
  return first_named(writer, *type, spellings);
}

RecordsByName find_columns(Writer& writer, const graph::Record& table, const Names& names) {
  const types::Type* type = writer.editor().types().find("pg_column");
  if (type == nullptr) return {};
  std::map<std::string_view, Spellings> spellings;
  Spellings all;
  for (const std::string_view name : names) {
    checkpoint();
    spellings[name] =
        followed_by({writer.text(table, "qualifiedName")}, name, writer.editor().arena());
    std::ranges::copy(spellings[name], std::back_inserter(all));
  }
  writer.load_names(*type, all);
  RecordsByName columns;
  for (const auto& [name, each] : spellings) {
    if (const graph::Record* column = first_named(writer, *type, each)) columns[name] = column;
  }
  return columns;
}

}  // namespace metagraph::catalog::openlineage
