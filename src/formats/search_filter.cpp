#include "metagraph/formats/search_filter.h"

#include <algorithm>

#include "metagraph/base/error.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/formats/json_fields.h"
#include "metagraph/search/time_ranges.h"

namespace metagraph::formats {
namespace {

using search::Condition;
using search::Field;
using search::Operator;
using types::Type;

constexpr std::size_t kMostTests = 1000;
constexpr std::size_t kMostValues = 10'000;
constexpr std::size_t kMostBytes = std::size_t{2} << 20U;

enum class Operands : std::uint8_t { None, One, List, Range };

struct Spelling {
  std::string_view name;
  std::string_view other_name;
  Operator op;
  Operands operands = Operands::One;
};

constexpr auto kOperators = std::to_array<Spelling>({
    {"=", "eq", Operator::Equal},
    {"!=", "neq", Operator::NotEqual},
    {"<", "lt", Operator::Less},
    {">", "gt", Operator::Greater},
    {"<=", "lte", Operator::LessOrEqual},
    {">=", "gte", Operator::GreaterOrEqual},
    {"startsWith", "begins_with", Operator::StartsWith},
    {"endsWith", "ends_with", Operator::EndsWith},
    {"contains", "contains", Operator::Contains},
    {"not_contains", "not_contains", Operator::NotContains},
    {"like", "like", Operator::Like},
    {"in", "in", Operator::Equal, Operands::List},
    {"containsAny", "contains_any", Operator::Contains, Operands::List},
    {"containsAll", "contains_all", Operator::ContainsAll, Operands::List},
    {"isNull", "is_null", Operator::IsNull, Operands::None},
    {"notNull", "not_null", Operator::NotNull, Operands::None},
    {"notEmpty", "not_empty", Operator::NotEmpty, Operands::None},
    {"timerange", "time_range", Operator::Between, Operands::Range},
});

const Spelling* operator_called(std::string_view name) {
  const auto* found = std::ranges::find_if(kOperators, [&](const Spelling& each) {
    return equal_ignoring_case(name, each.name) || equal_ignoring_case(name, each.other_name);
  });
  return found == kOperators.end() ? nullptr : found;
}

bool is_plain(json::Value filter) {
  return std::ranges::none_of(filter.members(), [](const json::Member& each) {
    return each.key == "attributeName" || each.key == "operator" || each.key == "attributeValue" ||
           each.key == "condition" || each.key == "criterion";
  });
}

// Clients send every field, so a test may come with an empty criterion.
bool is_test(json::Value filter) {
  return array_in(filter, "criterion").elements().empty() &&
         !(filter["attributeName"].is_null() && filter["operator"].is_null() &&
           filter["attributeValue"].is_null());
}

std::size_t count_tests(json::Value filter) {
  checkpoint();
  if (!filter.is_null() && !filter.is_object()) reject("filter", filter, "an object");
  if (is_plain(filter)) return filter.members().size();
  std::size_t count = is_test(filter) ? 1 : 0;
  for (const json::Value part : filter["criterion"].elements()) count += count_tests(part);
  return count;
}

bool lacks_value(const Spelling& spelling, json::Value value) {
  return spelling.operands != Operands::None &&
         (value.is_null() || (value.is_string() && value.text().empty()));
}

[[noreturn]] void throw_no_value(std::string_view attribute) {
  throw Error(Code::FilterNeedsValue,
              cat("the filter on attribute ", in_quotes(attribute), " has no attributeValue"),
              "To find what is not set, use the operator isNull.");
}

class FilterReader {
 public:
  explicit FilterReader(catalog::Session& session) : session_(session), types_(session.types()) {}

  Condition read(json::Value filter, const Type* owner) {
    checkpoint();
    if (is_plain(filter)) return read_plain(filter, owner);
    if (is_test(filter)) return read_test(filter, owner);
    std::vector<Condition> parts;
    for (const json::Value part : filter["criterion"].elements()) {
      if (count_tests(part) > 0) parts.push_back(read(part, owner));
    }
    const std::string_view condition = text_in(filter, "condition");
    if (equal_ignoring_case(condition, "AND")) return search::AllOf{std::move(parts)};
    if (equal_ignoring_case(condition, "OR")) return search::AnyOf{std::move(parts)};
    throw Error(Code::BadRequest, cat("the condition of a group of filters is ",
                                      json::excerpt(filter["condition"]), ", not AND or OR"));
  }

 private:
  Condition read_plain(json::Value filter, const Type* owner) {
    search::AllOf all;
    for (const auto& [name, value] : filter.members()) {
      const char* op = value.is_null() ? "isNull" : value.is_array() ? "in" : "=";
      all.parts.push_back(test(owner, name, *operator_called(op), value));
    }
    return all;
  }

  Condition read_test(json::Value filter, const Type* owner) {
    const std::string_view name = text_in(filter, "attributeName");
    const Spelling* spelling = operator_called(text_in(filter, "operator"));
    if (spelling == nullptr) {
      std::string names;
      for (const Spelling& each : kOperators) names += cat(names.empty() ? "" : ", ", each.name);
      throw Error(Code::InvalidOperator,
                  cat("attribute ", in_quotes(name), ": ", json::excerpt(filter["operator"]),
                      " is not an operator"),
                  cat("The operators are ", names, '.'));
    }
    if (trimmed(name).empty()) {
      throw Error(Code::FilterNeedsAttribute,
                  cat("the filter ", json::excerpt(filter), " has no attributeName"));
    }
    const json::Value value = filter["attributeValue"];
    if (lacks_value(*spelling, value)) throw_no_value(name);
    return test(owner, name, *spelling, value);
  }

  Condition test(const Type* owner, std::string_view name, const Spelling& spelling,
                 json::Value value) {
    const std::size_t dot = name.find('.');
    const types::Attribute* link =
        owner != nullptr ? owner->attribute(name.substr(0, dot)) : nullptr;
    if (link != nullptr && !link->links.empty()) {
      if (dot != name.npos) {
        if (std::ranges::count(name, '.') > search::kMaxNesting) {
          throw Error(Code::LimitExceeded, cat(in_quotes(name), " has too many steps"));
        }
        const Condition far = test(search::target_of(*link), name.substr(dot + 1), spelling, value);
        return search::Through{owner, link, search::inner(far)};
      }
      search::Through is_set{owner, link, search::inner(search::AllOf{})};
      if (spelling.op == Operator::IsNull) return search::Not{search::inner(is_set)};
      if (spelling.operands == Operands::None) return is_set;
    }
    Field field = search::require_field(types_, owner, name);
    const std::vector<std::string_view> operands = operands_of(name, spelling.operands, value);
    Operator op = spelling.op;
    if (op == Operator::Contains && spelling.operands == Operands::List && !field.is_scalar()) {
      op = Operator::Equal;
    }
    // Without wildcards, Atlas looks for a part.
    if (op == Operator::Like && operands[0].find_first_of("*?") == std::string_view::npos) {
      const std::string_view pattern = arena_.copy(cat('*', operands[0], '*'));
      return search::Comparison::of(std::move(field), op, {&pattern, 1});
    }
    return search::Comparison::of(std::move(field), op, operands);
  }

  std::vector<std::string_view> operands_of(std::string_view name, Operands kind,
                                            json::Value value) {
    if (kind == Operands::None) return {};
    if (kind == Operands::One) return {text_of(name, value)};
    std::vector<std::string_view> operands = list_of(name, value);
    if (kind == Operands::List || operands.size() == 2) return operands;
    const auto range = search::named_range(value.text(), session_.stamp().at);
    if (!range) {
      throw Error(Code::BadRequest,
                  cat("attribute ", in_quotes(name), ": ", json::excerpt(value), " is not a range"),
                  cat("Give \"from,to\" or one of ", search::range_names(), '.'));
    }
    return {arena_.copy(cat(range->first)), arena_.copy(cat(range->last))};
  }

  // An array, the text of one, or values with commas between.
  std::vector<std::string_view> list_of(std::string_view name, json::Value value) {
    if (const std::string_view text = trimmed(value.text());
        text.starts_with('[') && past_blanks(text.substr(1)).starts_with('"')) {
      try {
        value = json::parse(text, arena_);
      } catch (const Error& error) {
        throw error.within(cat("attribute ", in_quotes(name)));
      }
    }
    std::vector<std::string_view> list;
    for (const json::Value each : value.elements()) list.push_back(text_of(name, each));
    if (!value.is_array()) {
      std::string_view text = trimmed(text_of(name, value));
      if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
      list = search::comma_separated(text);
      if (list.empty()) throw_no_value(name);
    }
    if ((values_ += list.size()) > kMostValues) {
      throw Error(Code::LimitExceeded, cat("the filter has more than ", kMostValues, " values"));
    }
    return list;
  }

  static std::string_view text_of(std::string_view name, json::Value value) {
    if (value.kind() == json::Kind::Boolean) return value.is_true() ? "true" : "false";
    if (!value.is_string() && value.kind() != json::Kind::Number) {
      reject(name, value, "a single value");
    }
    return value.text();
  }

  catalog::Session& session_;
  const types::Registry& types_;
  Arena arena_;
  std::size_t values_ = 0;
};

}  // namespace

search::Filter read_filter(json::Value filter, catalog::Session& session) {
  const std::size_t tests = count_tests(filter);
  if (tests == 0) return nullptr;
  if (tests > kMostTests) {
    throw Error(Code::LimitExceeded, cat("the filter has more than ", kMostTests, " tests"),
                "The operator \"in\" takes many values in one test.");
  }
  if (json::dump(filter).size() > kMostBytes) {
    throw Error(Code::LimitExceeded, cat("the filter is larger than ", kMostBytes >> 20U, " MB"));
  }
  return
      [filter, &session](const Type* owner) { return FilterReader(session).read(filter, owner); };
}

json::Value without_blank_tests(json::Value filter, Arena& arena) {
  checkpoint();
  if (is_plain(filter)) return filter;
  if (is_test(filter)) {
    const Spelling* spelling = operator_called(text_in(filter, "operator"));
    const bool is_blank = spelling != nullptr && lacks_value(*spelling, filter["attributeValue"]);
    return is_blank ? json::Value() : filter;
  }
  json::Array parts(arena);
  for (const json::Value part : filter["criterion"].elements()) {
    parts.add(without_blank_tests(part, arena));
  }
  return json::Object(arena)
      .add("condition", filter["condition"])
      .add("criterion", parts.value())
      .value();
}

std::vector<std::string_view> filtered_attributes(json::Value filter) {
  std::vector<std::string_view> names{filter["attributeName"].text()};
  if (is_plain(filter)) {
    for (const json::Member& member : filter.members()) names.push_back(member.key);
  }
  for (const json::Value part : filter["criterion"].elements()) {
    std::ranges::copy(filtered_attributes(part), std::back_inserter(names));
  }
  std::erase_if(names,
                [](std::string_view name) { return name.empty() || name.starts_with("__"); });
  return names;
}

json::Value write_filter(json::Value filter, Arena& arena) {
  if (is_plain(filter)) return filter;
  json::Object out(arena);
  for (const auto& [key, value] : filter.members()) {
    if (const Spelling* spelling = key == "operator" ? operator_called(value.text()) : nullptr) {
      out.add(key, spelling->name);
    } else if (key == "criterion" && value.is_array()) {
      json::Array parts(arena);
      for (const json::Value part : value.elements()) parts.add(write_filter(part, arena));
      out.add(key, parts.value());
    } else {
      out.add_if_set(key, value);
    }
  }
  return out.value();
}

}  // namespace metagraph::formats
