#include "metagraph/search/comparison.h"

#include <algorithm>
#include <cstring>

#include "metagraph/base/error.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/base/words.h"
#include "metagraph/graph/values.h"
#include "metagraph/types/names.h"
#include "metagraph/types/scalars.h"

namespace metagraph::search {
namespace {

using graph::StoredValue;
using graph::Tag;
using types::Kind;

bool comes_before(Bytes a, Bytes b) {
  checkpoint();
  return std::is_lt(compare_values(a, b));
}

bool needs_text(const Field& field, Operator op) {
  const bool looks_inside =
      op == Operator::Contains || op == Operator::NotContains || op == Operator::ContainsAll;
  return op == Operator::StartsWith || op == Operator::EndsWith || op == Operator::Like ||
         op == Operator::LikeWord || op == Operator::LikeSets ||
         (looks_inside && field.is_scalar());
}

[[noreturn]] void refuse(const Field& field, std::string_view problem, std::string hint = {}) {
  throw Error(Code::BadRequest, cat("attribute ", in_quotes(field.name), problem), std::move(hint));
}

std::string operand_of(const Field& field, std::string_view text) {
  std::string out;
  if (field.has_text()) {
    graph::put_string(out, text);
    return out;
  }
  const types::DataType& type = field.member_type();
  const auto put = [&](Kind kind, std::string_view spelt) {
    return types::put_scalar(out, {kind}, json::Value::string(spelt)) && !out.empty();
  };
  // A bound on an integer may lie between two integers, or beyond them all.
  const bool fits = type.kind >= Kind::Byte && type.kind <= Kind::Long
                        ? put(Kind::Long, text) || put(Kind::BigDecimal, text)
                    : type.kind == Kind::BigInteger ? put(Kind::BigDecimal, text)
                    : type.kind == Kind::Boolean    ? put(type.kind, text == "1"   ? "true"
                                                                     : text == "0" ? "false"
                                                                                   : text)
                                                    : put(type.kind, text);
  if (!fits) {
    refuse(field, cat(": ", in_quotes(text), " is not a valid ", type.name),
           types::accepted_forms(type));
  }
  return out;
}

// string_view::find may take the product of the lengths, with no chance to cancel.
bool has_part(std::string_view text, std::string_view part) {
  checkpoint();
  return part.empty() || memmem(text.data(), text.size(), part.data(), part.size()) != nullptr;
}

// Takes "[...]" off the pattern, and returns what is inside. A "]" that comes first is a member.
std::optional<std::string_view> pop_set(std::string_view& pattern) {
  const std::size_t end = pattern.find(']', pattern.starts_with("[^") ? 3 : 2);
  if (end == pattern.npos) return std::nullopt;
  const std::string_view set = pattern.substr(1, end - 1);
  pattern.remove_prefix(end + 1);
  return set;
}

void check_sets(const Field& field, std::string_view pattern) {
  for (std::string_view rest = pattern; rest.find('[') != rest.npos;) {
    rest.remove_prefix(rest.find('['));
    if (pop_set(rest)) continue;
    refuse(field, cat(": the pattern ", in_quotes(pattern), " lacks a \"]\""),
           "To match a bracket, write [[].");
  }
}

bool is_in_set(char32_t character, std::string_view set) {
  const bool is_negated = set.starts_with('^');
  if (is_negated) set.remove_prefix(1);
  while (!set.empty()) {
    const char32_t first = pop_code_point(set);
    const bool is_range = set.size() > 1 && set.starts_with('-');
    if (is_range) set.remove_prefix(1);
    const char32_t last = is_range ? pop_code_point(set) : first;
    if (character >= first && character <= last) return !is_negated;
  }
  return is_negated;
}

// After a mismatch only the last * takes more, so nothing is tried twice from one place.
template <bool HasSets = false>
bool matches_glob(std::string_view text, std::string_view pattern) {
  std::optional<std::pair<std::string_view, std::string_view>> after_star;
  const auto backtrack = [&] {
    if (!after_star) return false;
    checkpoint();
    pop_code_point(after_star->first);
    std::tie(text, pattern) = *after_star;
    return true;
  };
  while (!text.empty()) {
    if (pattern.starts_with('*')) {
      pattern.remove_prefix(1);
      after_star = {text, pattern};
    } else if (pattern.starts_with('?')) {
      pattern.remove_prefix(1);
      pop_code_point(text);
    } else if (HasSets && pattern.starts_with('[')) {
      if (is_in_set(pop_code_point(text), pop_set(pattern).value())) continue;
      if (!backtrack()) return false;
    } else if (pattern.starts_with(text.front())) {
      pattern.remove_prefix(1);
      text.remove_prefix(1);
    } else if (!backtrack()) {
      return false;
    }
  }
  return pattern.find_first_not_of('*') == pattern.npos;
}

bool has_word_like(std::string_view text, std::string_view pattern) {
  const std::string lower = types::folded(pattern);
  bool found = false;
  FoldedText().assign(text).for_each_word(
      [&](std::string_view word) { found = found || matches_glob(word, lower); });
  return found;
}

// Whether `test` accepts the value, a member of it, or an entry of it as "key=value".
template <typename Test>
bool any_member(Bytes value, Test test) {
  const StoredValue stored(value);
  const auto test_if_set = [&](Bytes member) {
    checkpoint();
    return !member.empty() && test(member);
  };
  if (stored.tag() == Tag::Array) return std::ranges::any_of(stored.elements(), test_if_set);
  if (stored.tag() != Tag::Map) return test_if_set(value);
  return std::ranges::any_of(stored.entries(), [&](const graph::MapEntry& entry) {
    Arena arena;
    const json::Value content = types::plain_json(entry.value, arena);
    std::string pair;
    graph::put_string(pair,
                      cat(entry.key, '=',
                          content.is_string() ? std::string(content.text()) : json::dump(content)));
    return test_if_set(pair);
  });
}

// For the operators that are no negations and take operands.
bool member_passes(const Comparison& comparison, Operator op, Bytes member) {
  const std::vector<std::string>& operands = comparison.operands;
  const auto order = [&](std::size_t i) { return compare_values(member, operands.at(i)); };
  const auto any_text = [&](auto test) {
    return std::ranges::any_of(operands, [&](Bytes operand) {
      return test(StoredValue(member).string(), StoredValue(operand).string());
    });
  };
  using Text = std::string_view;
  switch (op) {
    case Operator::Less:
      return std::is_lt(order(0));
    case Operator::Greater:
      return std::is_gt(order(0));
    case Operator::LessOrEqual:
      return std::is_lteq(order(0));
    case Operator::GreaterOrEqual:
      return std::is_gteq(order(0));
    case Operator::Between:
      return std::is_gteq(order(0)) && std::is_lteq(order(1));
    case Operator::StartsWith:
      return any_text([](Text text, Text start) { return text.starts_with(start); });
    case Operator::EndsWith:
      return any_text([](Text text, Text end) { return text.ends_with(end); });
    case Operator::Like:
      return any_text(matches_glob<>);
    case Operator::LikeSets:
      return any_text(matches_glob<true>);
    case Operator::LikeWord:
      return any_text(matches_glob<>) || any_text(has_word_like);
    case Operator::Contains:
      if (comparison.field.type->kind == Kind::Map) {
        return any_text([](Text pair, Text part) {
          return part.find('=') != Text::npos ? pair == part : has_part(pair, part);
        });
      }
      // Atlas joins the members of its own lists into one string.
      if (comparison.field.is_scalar() || comparison.field.attribute == nullptr) {
        return any_text(has_part);
      }
      [[fallthrough]];
    default:
      return std::ranges::binary_search(operands, member, comes_before);
  }
}

bool contains_all(const Comparison& comparison, Bytes value) {
  return !value.empty() && std::ranges::all_of(comparison.operands, [&](Bytes operand) {
    if (comparison.field.is_scalar()) {
      return has_part(StoredValue(value).string(), StoredValue(operand).string());
    }
    return any_member(value,
                      [&](Bytes member) { return std::is_eq(compare_values(member, operand)); });
  });
}

// Only where equal values have equal bytes.
std::vector<std::string> keys_for(const Field& field, std::span<const std::string> operands) {
  const Kind kind = field.type->kind;
  if (field.attribute == nullptr || !catalog::is_indexed(*field.attribute) ||
      kind == Kind::BigInteger || kind == Kind::BigDecimal) {
    return {};
  }
  std::vector<std::string> keys;
  for (const std::string& operand : operands) {
    if (StoredValue(operand).tag() == Tag::Decimal) return {};
    keys.push_back(field.source == Field::Source::BusinessAttribute
                       ? catalog::business_key(*field.attribute, operand)
                       : catalog::value_key(field.attribute->symbol, operand));
  }
  std::ranges::sort(keys);
  return keys;
}

}  // namespace

Comparison Comparison::of(Field field, Operator op, std::span<const std::string_view> operands) {
  if (field.is_link()) {
    refuse(field, " holds references",
           cat("Test an attribute of what it refers to, as in ", field.name, ".name."));
  }
  Comparison comparison{std::move(field), op};
  const Field& own = comparison.field;
  if (op == Operator::IsNull || op == Operator::NotNull || op == Operator::NotEmpty) {
    return comparison;
  }
  if (own.member_type().kind > Kind::Enum) {
    refuse(own, cat(" is of type ", own.type->name, ", which cannot be compared"),
           "Only whether it is set can be tested.");
  }
  if (needs_text(own, op) && !own.has_text()) {
    refuse(own, cat(" is of type ", own.type->name, ", but the operator is for strings"));
  }
  for (const std::string_view text : operands) {
    checkpoint();
    if (op == Operator::LikeSets) check_sets(own, text);
    comparison.operands.push_back(operand_of(own, text));
  }
  if (op != Operator::Between) std::ranges::sort(comparison.operands, comes_before);
  if (op == Operator::Equal || op == Operator::NotEqual) {
    comparison.keys = keys_for(own, comparison.operands);
  }
  return comparison;
}

bool Comparison::holds(Bytes value) const {
  const auto any_passes = [&](Operator test) {
    return any_member(value, [&](Bytes member) { return member_passes(*this, test, member); });
  };
  switch (op) {
    case Operator::IsNull:
      return value.empty();
    case Operator::NotNull:
      return !value.empty();
    case Operator::NotEmpty:
      return value.size() > 1 || (!value.empty() && StoredValue(value).tag() < Tag::String);
    case Operator::NotEqual:
      return !any_passes(Operator::Equal);
    case Operator::NotContains:
      return !any_passes(Operator::Contains);
    case Operator::ContainsAll:
      return contains_all(*this, value);
    default:
      return any_passes(op);
  }
}

}  // namespace metagraph::search
