// The parts of a request as SQL values. A query parameter that is absent or empty is NULL, unless
// it has a default. What cannot be read is refused with a 4xx that names it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "metagraph/cli/gateway/sql.h"

namespace metagraph::cli::gateway {

/// What stands for {name} in the route's path.
Sql path_text(const std::string& name);
/// The same as uuid. What is no UUID names nothing, and so is refused with `not_found`.
Sql path_guid(Code not_found = Code::EntityNotFound, const std::string& name = "guid");

/// The two kinds of text differ in the code with which a long one is refused.
Sql query_text(const std::string& name, Text otherwise = {});
Sql search_text(const std::string& name);
/// As path_guid().
Sql query_guid(const std::string& name, Code not_found = Code::EntityNotFound);
/// One of `choices`, which are in upper case, however the client writes it.
Sql query_choice(const std::string& name, const std::vector<std::string>& choices,
                 Text otherwise = {});
/// True for "true" in any case, and otherwise false.
Sql query_flag(const std::string& name);
Sql query_integer(const std::string& name, std::optional<int> otherwise = {});
/// The same as bigint.
Sql query_bigint(const std::string& name, std::optional<int> otherwise = {});
/// Every value of a parameter that repeats, as text[].
Sql query_texts(const std::string& name);
/// Its values that are not empty.
std::vector<std::string> values_in(const Request& request, std::string_view name);

/// The parameters attr:NAME=VALUE, as a jsonb object.
Sql unique_attributes();
/// The parameters attr_N:NAME=VALUE, as a jsonb array with an object for each N.
Sql unique_attribute_groups();

/// The body as jsonb. The server parses it.
Sql body_object();
/// It refuses a member that is not one of `known`.
Sql body_object_with(const std::vector<std::string>& known);
Sql body_array();
Sql body_value();
enum class IfEmpty : bool { Accept, Refuse };
/// A JSON array of strings as text[]. No body, or null, is an empty array.
Sql body_texts(IfEmpty if_empty = IfEmpty::Accept);

/// A text[] as uuid[], in which what is no UUID becomes the nil one, so that it names nothing.
Sql as_uuids(const Sql& texts);

/// The form's field `file`, from which `read` makes jsonb.
Sql uploaded_file(std::function<std::string(const FormField&)> read);

}  // namespace metagraph::cli::gateway
