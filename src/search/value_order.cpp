// The order of stored scalars.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "metagraph/graph/values.h"
#include "metagraph/search/comparison.h"

namespace metagraph::search {
namespace {

using graph::StoredValue;
using graph::Tag;

bool is_number(Tag tag) { return tag >= Tag::Integer && tag <= Tag::Decimal; }
bool is_real(Tag tag) { return tag == Tag::Float || tag == Tag::Double; }

std::string digits_of(StoredValue number) {
  return number.tag() == Tag::Integer ? std::to_string(number.integer())
                                      : std::string(number.decimal());
}

double real_of(StoredValue number) {
  if (number.tag() == Tag::Float) return number.single_precision();
  if (number.tag() == Tag::Double) return number.double_precision();
  const std::string digits = digits_of(number);
  double value = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return value;
}

// NaN is the greatest, as in SQL.
std::weak_ordering compare_reals(double a, double b) {
  if (std::isnan(a) || std::isnan(b)) return std::isnan(a) <=> std::isnan(b);
  return (a > b) <=> (a < b);
}

std::weak_ordering compare_digits(std::string_view a, std::string_view b) {
  if (a.starts_with('-') != b.starts_with('-')) return b.starts_with('-') <=> a.starts_with('-');
  const auto size_of = [](std::string_view digits) {
    const std::size_t point = std::min(digits.find('.'), digits.size());
    if (point < digits.size()) digits = digits.substr(0, digits.find_last_not_of('0') + 1);
    if (digits.ends_with('.')) digits.remove_suffix(1);
    return std::pair(point, digits);
  };
  return a.starts_with('-') ? size_of(b) <=> size_of(a) : size_of(a) <=> size_of(b);
}

std::weak_ordering compare_strings(std::string_view a, std::string_view b) {
  const auto [x, y] = std::ranges::mismatch(a, b);
  if (x == a.end() || y == b.end()) return a.size() <=> b.size();
  // In UTF-16 the characters from U+E000 to U+FFFF follow the surrogates.
  const auto place = [](char c) {
    const int byte = static_cast<unsigned char>(c);
    return byte == 0xEE || byte == 0xEF ? byte + 0x10 : byte;
  };
  return place(*x) <=> place(*y);
}

}  // namespace

std::weak_ordering compare_values(Bytes a, Bytes b) {
  const StoredValue x(a);
  const StoredValue y(b);
  const Tag first = x.tag();
  const Tag second = y.tag();
  if (first == Tag::String && second == Tag::String) return compare_strings(x.string(), y.string());
  if (first == Tag::Integer && second == Tag::Integer) return x.integer() <=> y.integer();
  if (!is_number(first) || !is_number(second)) return first <=> second;
  if (is_real(first) || is_real(second)) return compare_reals(real_of(x), real_of(y));
  return compare_digits(digits_of(x), digits_of(y));
}

}  // namespace metagraph::search
