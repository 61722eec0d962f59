#include "metagraph/cli/gateway/inputs.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <nlohmann/json.hpp>

#include "metagraph/base/guid.h"
#include "metagraph/base/text.h"
#include "metagraph/cli/context.h"
#include "metagraph/cli/file_text.h"

namespace metagraph::cli::gateway {
namespace {

using In = Parameter::In;

constexpr std::size_t kLongestText = 4096;
constexpr const char* kString = R"({"type": "string"})";
constexpr const char* kUuid = R"({"type": "string", "format": "uuid"})";
constexpr const char* kStrings = R"({"type": "array", "items": {"type": "string"}})";
constexpr const char* kStringMap =
    R"({"type": "object", "additionalProperties": {"type": "string"}})";

Text limited(const std::string& name, Text value, Code code = Code::ParameterTooLong) {
  if (value && utf16_length(*value) > kLongestText) {
    throw Refusal(code, cat(name, " is longer than ", kLongestText, " characters"));
  }
  return value;
}

Text given(const Request& request, const std::string& name) {
  Text value = value_in(request.query, name);
  if (value && value->empty()) value.reset();
  return value;
}

Text as_guid(Text text, Code not_found) {
  if (text && !Guid::parse(*text)) {
    throw Refusal(not_found, cat("nothing has the guid ", in_quotes(*text), ", which is no UUID"));
  }
  return text;
}

[[noreturn]] void reject(const std::string& name, const std::string& value, std::string_view kind) {
  throw Refusal(Code::BadRequest, cat(name, " is ", in_quotes(value), ", not ", kind));
}

template <typename Integer>
Sql integer(const char* type, const std::string& name, std::optional<int> otherwise) {
  const auto read = [=](const Request& request) -> Text {
    Text value = given(request, name);
    if (!value) return otherwise ? cat(*otherwise) : Text();
    Integer number = 0;
    const char* end = value->data() + value->size();
    const auto parsed = std::from_chars(value->data(), end, number);
    if (parsed.ec != std::errc() || parsed.ptr != end) {
      reject(name, *value, cat("an integer of ", 8 * sizeof number, " bits"));
    }
    return value;
  };
  const std::string schema = cat(R"({"type": "integer", "format": "int)", 8 * sizeof(Integer), '"',
                                 otherwise ? cat(R"(, "default": )", *otherwise) : "", '}');
  return Sql::input(type, read, {{In::Query, name, schema}});
}

// The bytes stay as they are, so that the server refuses what is not UTF-8.
Sql object_from(std::function<std::vector<std::string>(const Request&)> read_texts,
                std::string_view pattern, const std::string& name) {
  const auto read = [read_texts = std::move(read_texts)](const Request& request) {
    return array_of(read_texts(request));
  };
  return {pattern, {Sql::input("text[]", read, {{In::Query, name, kStringMap}})}};
}

std::string_view json_in(const Request& request) {
  const std::string_view body = past_byte_order_mark(request.body);
  return body.substr(std::min(body.size(), body.find_first_not_of(" \t\r\n")));
}

std::string json_starting(const Request& request, std::string_view start, std::string_view kind) {
  const std::string_view body = json_in(request);
  if (body.empty()) throw Refusal::unreadable(cat("the request has no body; it needs ", kind));
  if (!body.starts_with(start)) throw Refusal::unreadable(cat("the body is not ", kind));
  return std::string(body);
}

Sql body(const char* start, const char* kind, const char* schema) {
  return Sql::input("jsonb",
                    [=](const Request& request) { return json_starting(request, start, kind); },
                    {{In::Body, "", schema}});
}

}  // namespace

Sql path_text(const std::string& name) {
  return Sql::input(
      "text",
      [=](const Request& request) { return limited(name, value_in(request.captures, name)); },
      {{In::Path, name, kString}});
}

Sql path_guid(Code not_found, const std::string& name) {
  const auto read = [=](const Request& request) {
    return as_guid(limited(name, value_in(request.captures, name)), not_found);
  };
  return Sql::input("uuid", read, {{In::Path, name, kUuid}});
}

Sql query_guid(const std::string& name, Code not_found) {
  const auto read = [=](const Request& request) {
    return as_guid(limited(name, given(request, name)), not_found);
  };
  return Sql::input("uuid", read, {{In::Query, name, kUuid}});
}

Sql query_text(const std::string& name, Text otherwise) {
  const auto read = [name, otherwise = std::move(otherwise)](const Request& request) {
    const Text value = limited(name, given(request, name));
    return value ? value : otherwise;
  };
  return Sql::input("text", read, {{In::Query, name, kString}});
}

Sql search_text(const std::string& name) {
  const auto read = [=](const Request& request) {
    return limited(name, given(request, name), Code::SearchTooLong);
  };
  return Sql::input("text", read, {{In::Query, name, kString}});
}

Sql query_choice(const std::string& name, const std::vector<std::string>& choices, Text otherwise) {
  std::string listed;
  for (const std::string& choice : choices)
    listed += cat(listed.empty() ? "" : ", ", '"', choice, '"');
  const auto read = [=, otherwise = std::move(otherwise)](const Request& request) -> Text {
    const Text value = given(request, name);
    if (!value) return otherwise;
    for (const std::string& choice : choices) {
      if (equal_ignoring_case(choice, *value)) return choice;
    }
    reject(name, *value, cat("one of ", listed));
  };
  return Sql::input("text", read,
                    {{In::Query, name, cat(R"({"type": "string", "enum": [)", listed, "]}")}});
}

Sql query_flag(const std::string& name) {
  const auto read = [=](const Request& request) {
    return equal_ignoring_case(given(request, name).value_or(""), "true") ? "true" : "false";
  };
  return Sql::input("boolean", read,
                    {{In::Query, name, R"({"type": "boolean", "default": false})"}});
}

Sql query_integer(const std::string& name, std::optional<int> otherwise) {
  return integer<std::int32_t>("integer", name, otherwise);
}

Sql query_bigint(const std::string& name, std::optional<int> otherwise) {
  return integer<std::int64_t>("bigint", name, otherwise);
}

std::vector<std::string> values_in(const Request& request, std::string_view name) {
  std::vector<std::string> values;
  for (const auto& [key, value] : request.query) {
    if (key == name && !value.empty()) values.push_back(*limited(key, value));
  }
  return values;
}

Sql query_texts(const std::string& name) {
  return Sql::input("text[]",
                    [=](const Request& request) { return array_of(values_in(request, name)); },
                    {{In::Query, name, kStrings}});
}

Sql unique_attributes() {
  const auto read = [](const Request& request) {
    constexpr std::string_view kLead = "attr:";
    std::map<std::string, std::string> first_values;
    for (const auto& [key, value] : request.query) {
      if (key.starts_with(kLead)) first_values.emplace(key.substr(kLead.size()), value);
    }
    std::vector<std::string> texts;
    for (const auto& [name, value] : first_values) texts.insert(texts.end(), {name, value});
    return texts;
  };
  return object_from(read, "jsonb_object($)", "attr:NAME");
}

Sql unique_attribute_groups() {
  const auto read = [](const Request& request) {
    std::vector<std::string> texts;
    for (const auto& [key, value] : request.query) {
      if (key.starts_with("attr_") && key.find(':') != std::string::npos) {
        texts.insert(texts.end(), {key, value});
      }
    }
    return texts;
  };
  return object_from(read, R"((
    SELECT coalesce(jsonb_agg(attributes ORDER BY length(n), n), '[]')
    FROM (SELECT split_part(key, ':', 1) AS n,
                 jsonb_object_agg(substr(key, strpos(key, ':') + 1), value) AS attributes
          FROM jsonb_each(jsonb_object($)) GROUP BY n) AS groups))",
                     "attr_N:NAME");
}

Sql body_object() { return body("{", "a JSON object", R"({"type": "object"})"); }

Sql body_object_with(const std::vector<std::string>& known) {
  const Sql whole = body_object();
  const auto read = [=](const Request& request) {
    Text text = whole.arguments(request).at(0);
    const auto object = nlohmann::json::parse(text.value(), nullptr, /*allow_exceptions=*/false);
    if (!object.is_object()) throw Refusal::unreadable("the body is not a JSON object");
    for (const auto& member : object.items()) {
      if (std::ranges::count(known, member.key()) > 0) continue;
      throw Refusal(Code::BadRequest,
                    cat("the body has the unknown member ", in_quotes(member.key())));
    }
    return text;
  };
  return Sql::input("jsonb", read, whole.parameters());
}

Sql body_array() { return body("[", "a JSON array", R"({"type": "array", "items": {}})"); }

Sql body_value() { return body("", "a JSON value", "{}"); }

Sql body_texts(IfEmpty if_empty) {
  const auto read = [=](const Request& request) -> Text {
    const std::string_view text = trimmed(json_in(request));
    const bool is_empty = text.empty() || text == "null" ||
                          (text.starts_with('[') && past_blanks(text.substr(1)) == "]");
    if (!is_empty) return json_starting(request, "[", "a JSON array");
    if (if_empty == IfEmpty::Refuse) throw Refusal(Code::InvalidParameters, "the list is empty");
    return "[]";
  };
  return {"ARRAY(SELECT jsonb_array_elements_text($))",
          {Sql::input("jsonb", read, {{In::Body, "", kStrings}})}};
}

Sql as_uuids(const Sql& texts) {
  return {R"(ARRAY(SELECT CASE WHEN one ~* '^[0-9a-f]{8}(-[0-9a-f]{4}){4}[0-9a-f]{8}\Z' THEN one
                               ELSE repeat('0', 32) END::uuid
                   FROM unnest($) AS one))",
          {texts}};
}

Sql uploaded_file(std::function<std::string(const FormField&)> read) {
  const auto read_field = [read = std::move(read)](const Request& request) {
    const FormField* file = request.field("file");
    if (file == nullptr) throw Refusal::unreadable(R"(the form has no field "file")");
    return read(*file);
  };
  return Sql::input("jsonb", read_field,
                    {{In::Form, "file", R"({"type": "string", "format": "binary"})"}});
}

}  // namespace metagraph::cli::gateway
