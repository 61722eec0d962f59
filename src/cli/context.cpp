#include "metagraph/cli/context.h"

#include <filesystem>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "metagraph/base/guid.h"
#include "metagraph/base/text.h"
#include "metagraph/cli/failure.h"
#include "metagraph/cli/table.h"

namespace metagraph::cli {
namespace {

std::size_t print_as_json(Database& database, const std::string& sql, const Arguments& arguments) {
  const Rows all = database.query(
      cat("SELECT coalesce(json_agg(r), '[]'), count(*) FROM (", sql, ") r"), arguments);
  std::cout << *all.rows[0][0] << '\n';
  return std::stoul(*all.rows[0][1]);
}

std::size_t print_as_table(Database& database, const std::string& sql, const Arguments& arguments,
                           const std::string& shown, const char* if_none) {
  const Rows table = database.query(cat("SELECT ", shown, " FROM (", sql, ") r"), arguments);
  if (table.rows.empty()) {
    std::cerr << if_none;
  } else {
    print_table(std::cout, table, Headings::Shown);
  }
  return table.rows.size();
}

}  // namespace

Database& Context::database() {
  if (!database_) database_.emplace(options.url, options.tenant, Database::Reach::Owner);
  return *database_;
}

Database& Context::home() {
  if (!home_) home_.emplace(options.url, options.tenant, Database::Reach::Named);
  return *home_;
}

std::string Context::guid_of(const std::string& entity) {
  if (Guid::parse(entity)) return entity;
  const auto [type, name] = type_and_name(entity);
  return database().value("SELECT metagraph.ref($1, $2)", {type, name}).value();
}

std::size_t Context::print_rows(const std::string& sql, const Arguments& arguments,
                                const std::string& shown, const char* if_none) {
  return options.json ? print_as_json(database(), sql, arguments)
                      : print_as_table(database(), sql, arguments, shown, if_none);
}

void Context::print_home_rows(const std::string& sql, const Arguments& arguments,
                              const std::string& shown) {
  options.json ? print_as_json(home(), sql, arguments)
               : print_as_table(home(), sql, arguments, shown, kNone);
}

void Context::print_page(const std::string& sql, const Arguments& arguments,
                         const std::string& shown, const std::string& remedy) {
  if (options.json) {
    print_rows(sql, arguments, shown);
    return;
  }
  Rows table = database().query(cat("SELECT ", shown, ", has_more FROM (", sql, ") r"), arguments);
  if (table.rows.empty()) {
    std::cerr << "Nothing was found.\n";
    return;
  }
  const bool has_more = table.rows.back().back() == "t";
  table.columns.pop_back();
  for (std::vector<Text>& row : table.rows) row.pop_back();
  print_table(std::cout, table, Headings::Shown);
  if (has_more) std::cerr << "There are more. " << remedy << '\n';
}

void Context::print_document(const std::string& expression, const Arguments& arguments) {
  const std::string sql = cat(options.json ? "SELECT (" : "SELECT jsonb_pretty(", expression, ')');
  std::cout << database().value(sql, arguments).value_or("null") << '\n';
}

void Context::report(const std::string& sentence, const std::string& json) const {
  std::cout << (options.json ? json : sentence) << '\n';
}

// The server would refuse a byte order mark, and see a file in UTF-16 end at its first letter.
std::string read_document(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (path != "-" && (!file || std::filesystem::is_directory(path)))
    throw Failure(Exit::NotFound, cat("cannot read ", in_quotes(path)));
  std::ostringstream content;
  content << (path == "-" ? std::cin.rdbuf() : file.rdbuf());
  if (content.view().find('\0') != std::string_view::npos) {
    throw Failure(Exit::Refused,
                  cat(in_quotes(path), " is not UTF-8 text\nHINT:  Save it as UTF-8."));
  }
  return std::string(past_blanks(content.view()));
}

std::pair<std::string, std::string> type_and_name(const std::string& entity) {
  const std::size_t colon = entity.find(':');
  if (colon == std::string::npos) {
    throw Failure(Exit::Usage, cat(in_quotes(entity), " is neither a guid nor type:qualifiedName"));
  }
  return {entity.substr(0, colon), entity.substr(colon + 1)};
}

std::string array_of(const std::vector<std::string>& texts) {
  std::string array;
  for (const std::string& text : texts) {
    array += array.empty() ? "\"" : ",\"";
    for (const char c : text) array += c == '"' || c == '\\' ? cat('\\', c) : cat(c);
    array += '"';
  }
  return cat('{', array, '}');
}

std::string object_of(const std::vector<std::string>& pairs) {
  auto object = nlohmann::json::object();
  for (const std::string& pair : pairs) {
    const std::size_t sign = pair.find('=');
    if (sign == std::string::npos)
      throw Failure(Exit::Usage, cat(in_quotes(pair), " is not name=value"));
    const std::string name = pair.substr(0, sign);
    if (object.contains(name)) throw Failure(Exit::Usage, cat(in_quotes(name), " is given twice"));
    object[name] = pair.substr(sign + 1);
  }
  try {
    return object.dump();
  } catch (const nlohmann::json::type_error&) {
    throw Failure(Exit::Usage, "a name=value is not UTF-8 text");
  }
}

}  // namespace metagraph::cli
