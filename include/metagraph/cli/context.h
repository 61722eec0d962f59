// What all commands share: the global options, the connection, and the ways to print an answer.
#pragma once

#include <optional>
#include <string>

#include "metagraph/cli/database.h"

namespace metagraph::cli {

class Context {
 public:
  struct Options {
    std::string url;
    Text tenant;
    bool json = false;
  };

  static constexpr const char* kNone = "There are none.\n";

  Options options;

  /// The one that has the tenant. Like the next, it connects at the first use.
  Database& database();
  /// The one that the options name.
  Database& home();

  /// The guid of an entity that is named by its guid, or as "type:qualifiedName".
  std::string guid_of(const std::string& entity);

  /// For scripts, every column of `sql` as a JSON array. For people, a table of `shown`, which is a
  /// select list over those columns, or else `if_none` on standard error. Returns the number of
  /// rows.
  std::size_t print_rows(const std::string& sql, const Arguments& arguments,
                         const std::string& shown, const char* if_none = kNone);

  /// The same from home(), for a command that is about no one tenant.
  void print_home_rows(const std::string& sql, const Arguments& arguments,
                       const std::string& shown);

  /// Like print_rows(), for a query with the column has_more. If a limit cut it, people are told
  /// `remedy`.
  void print_page(const std::string& sql, const Arguments& arguments, const std::string& shown,
                  const std::string& remedy);

  /// `expression` gives jsonb, which is indented for people.
  void print_document(const std::string& expression, const Arguments& arguments);

  /// Says for people what was done. Scripts get `json`, the text of an object.
  void report(const std::string& sentence, const std::string& json = "{}") const;

 private:
  std::optional<Database> database_;
  std::optional<Database> home_;
};

/// A file of JSON, or standard input for "-", as an argument of the type jsonb.
std::string read_document(const std::string& path);

/// The two parts of "type:qualifiedName".
std::pair<std::string, std::string> type_and_name(const std::string& entity);

/// As an argument of the type text[].
std::string array_of(const std::vector<std::string>& texts);

/// As an argument of the type jsonb: an object of strings, from texts such as "owner=etl".
std::string object_of(const std::vector<std::string>& pairs);

}  // namespace metagraph::cli
