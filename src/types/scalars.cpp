#include "metagraph/types/scalars.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <limits>
#include <utility>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/graph/values.h"

namespace metagraph::types {
namespace {

using graph::Tag;

// Takes text apart from the front.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  bool done() const { return rest_.empty(); }
  bool skip(std::string_view one_of) {
    if (done() || one_of.find(rest_.front()) == std::string_view::npos) return false;
    rest_.remove_prefix(1);
    return true;
  }
  bool negative() { return !skip("+") && skip("-"); }
  std::string_view digits() {
    const std::string_view taken = rest_.substr(0, rest_.find_first_not_of("0123456789"));
    rest_.remove_prefix(taken.size());
    return taken;
  }
  bool number(int& value) {
    const std::string_view taken = digits();
    return taken.size() <= 6 &&
           std::from_chars(taken.begin(), taken.end(), value).ec == std::errc();
  }
  bool two_digits(int& value) {
    Scanner pair(rest_.substr(0, 2));
    if (rest_.size() < 2 || !pair.number(value) || !pair.done()) return false;
    rest_.remove_prefix(2);
    return true;
  }

 private:
  std::string_view rest_;
};

// A decimal number without an exponent.
struct Decimal {
  bool negative = false;
  std::string whole;
  std::string fraction;

  std::string text(bool with_fraction) const {
    std::string out = with_fraction && !fraction.empty() ? cat(whole, '.', fraction) : whole;
    const bool is_zero = out.find_first_not_of("0.") == std::string::npos;
    return negative && !is_zero ? cat('-', out) : out;
  }
};

std::optional<Decimal> parse_decimal(std::string_view text) {
  Scanner scanner(text);
  const bool negative = scanner.negative();
  std::string digits(scanner.digits());
  auto point = std::ssize(digits);
  if (scanner.skip(".")) digits += scanner.digits();
  if (scanner.skip("eE")) {
    const bool down = scanner.negative();
    int exponent = 0;
    if (!scanner.number(exponent)) return std::nullopt;
    point += down ? -exponent : exponent;
  }
  if (digits.empty() || !scanner.done()) return std::nullopt;

  if (point < 1) digits.insert(0, static_cast<std::size_t>(1 - point), '0');
  const auto whole_size = static_cast<std::size_t>(std::max<std::ptrdiff_t>(point, 1));
  digits.resize(std::max(digits.size(), whole_size), '0');
  if (digits.size() > kMaxDigits) return std::nullopt;
  const std::size_t start = std::min(digits.find_first_not_of('0'), whole_size - 1);
  return Decimal{negative, digits.substr(start, whole_size - start), digits.substr(whole_size)};
}

// A number loses its fraction, but a string must not have one.
std::optional<std::int64_t> parse_integer(json::Value value) {
  if (const std::optional<std::int64_t> plain = value.integer()) return plain;
  if (value.is_string() && value.text().find_first_of(".eE") != std::string_view::npos) {
    return std::nullopt;
  }
  const std::optional<Decimal> decimal = parse_decimal(value.text());
  if (!decimal) return std::nullopt;
  const std::string whole = decimal->text(false);
  return json::Value::number(whole).integer();
}

template <typename Integer>
bool put_ranged(std::string& out, json::Value value) {
  const std::optional<std::int64_t> number = parse_integer(value);
  if (!number || !std::in_range<Integer>(*number)) return false;
  graph::put_integer(out, *number);
  return true;
}

// Java's syntax allows blanks around the number, a plus sign and a type suffix.
std::optional<double> parse_real(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  text = text.substr(0, text.find_last_not_of(' ') + 1);
  if (text == "NaN") return std::numeric_limits<double>::quiet_NaN();
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  if (!text.empty() && text.find_last_of("fFdD") == text.size() - 1) text.remove_suffix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value == 0 ? 0 : value;  // JSON readers lose the sign of zero.
}

// How far east of UTC. After a "Z" anything may follow, as in Atlas.
std::optional<std::chrono::minutes> parse_zone(Scanner& scanner) {
  if (scanner.done() || scanner.skip("Z")) return std::chrono::minutes(0);
  const bool west = scanner.skip("-");
  int hours = 0;
  int minutes = 0;
  if (!(west || scanner.skip("+")) || !scanner.two_digits(hours)) return std::nullopt;
  if ((scanner.skip(":") || !scanner.done()) && !scanner.two_digits(minutes)) return std::nullopt;
  if (hours > 23 || minutes > 59 || !scanner.done()) return std::nullopt;
  return std::chrono::minutes((hours * 60 + minutes) * (west ? -1 : 1));
}

// ISO 8601, as both Atlas and to_jsonb() write it. Fields that are too large roll over in Atlas's
// own form, as they do there. In any other they mean a mistake, such as a day before its month.
std::optional<std::int64_t> parse_timestamp(std::string_view text) {
  using namespace std::chrono;
  Scanner scanner(text);
  int y = 0, mo = 0, d = 0, h = 0, mi = 0, s = 0, ms = 0;  // NOLINT(*-isolate-declaration)
  if (!(scanner.number(y) && scanner.skip("-") && scanner.number(mo) && scanner.skip("-") &&
        scanner.number(d)) ||
      y > 9999 || mo > 99) {
    return std::nullopt;
  }
  if (scanner.skip("T ") && !(scanner.number(h) && scanner.skip(":") && scanner.number(mi) &&
                              scanner.skip(":") && scanner.number(s))) {
    return std::nullopt;
  }
  const bool has_fraction = scanner.skip(".");
  if (has_fraction) ms = std::stoi(cat(scanner.digits().substr(0, 3), "000").substr(0, 3));
  const bool is_atlas_form = has_fraction && Scanner(scanner).skip("Z");
  const bool is_exact = text.find('-') == 4 && d <= 31 && (year(y) / mo / d).ok() && mi < 60 &&
                        s <= 60 && (h < 24 || (h == 24 && mi + s + ms == 0));
  if (!is_atlas_form && !is_exact) return std::nullopt;
  const std::optional<minutes> zone = parse_zone(scanner);
  if (!zone) return std::nullopt;
  const sys_days day = sys_days(year(y) / January / 1 + months(mo - 1)) + days(d - 1);
  return (day + hours(h) + minutes(mi) - *zone + seconds(s) + milliseconds(ms))
      .time_since_epoch()
      .count();
}

bool put_date(std::string& out, json::Value value) {
  if (value.is_string() && value.text().empty()) return true;
  std::optional<std::int64_t> time = parse_integer(value);
  if (!time && value.is_string()) time = parse_timestamp(value.text());
  if (time) graph::put_integer(out, *time);
  return time.has_value();
}

// What Java's toString() makes of the same JSON.
void put_java_text(std::string& out, json::Value value) {
  checkpoint();
  const char* separator = "";
  if (value.is_array()) {
    out += '[';
    for (const json::Value element : value.elements()) {
      put_java_text(out += std::exchange(separator, ", "), element);
    }
    out += ']';
  } else if (value.is_object()) {
    out += '{';
    for (const json::Member& member : value.members()) {
      put_java_text(out += cat(std::exchange(separator, ", "), member.key, '='), member.value);
    }
    out += '}';
  } else if (value.kind() == json::Kind::Boolean) {
    out += value.is_true() ? "true" : "false";
  } else {
    out += value.is_null() ? "null" : value.text();
  }
}

bool put_boolean(std::string& out, json::Value value) {
  const bool is_true = value.is_true() || equal_ignoring_case(value.text(), "true");
  if (!is_true && value.kind() != json::Kind::Boolean &&
      !equal_ignoring_case(value.text(), "false")) {
    return false;
  }
  graph::put_boolean(out, is_true);
  return true;
}

bool put_real(std::string& out, Kind kind, json::Value value) {
  const std::optional<double> real = parse_real(value.text());
  if (!real) return false;
  if (kind == Kind::Double) {
    graph::put_double(out, *real);
    return true;
  }
  // The largest float prints as a little more than it is, and must be accepted back.
  constexpr double kRoundsToInfinity = 0x1.ffffffp127;
  if (std::abs(*real) >= kRoundsToInfinity) return false;
  graph::put_float(out, static_cast<float>(*real));
  return true;
}

bool put_decimal(std::string& out, Kind kind, json::Value value) {
  const std::optional<Decimal> decimal = parse_decimal(value.text());
  if (!decimal) return false;
  graph::put_tag(out, Tag::Decimal);
  out += decimal->text(kind == Kind::BigDecimal);
  return true;
}

bool put_enum(std::string& out, const Type& type, json::Value value) {
  const auto element = std::ranges::find_if(type.def.elements, [&](const EnumElement& each) {
    return equal_ignoring_case(each.value, value.text());
  });
  if (element == type.def.elements.end()) return false;
  graph::put_string(out, element->value);
  return true;
}

template <typename Real>
json::Value real_json(Real value, Arena& arena) {
  if (!std::isfinite(value)) return json::Value::string("NaN");
  std::array<char, 32> buffer{};
  std::string digits(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value).ptr);
  // jsonb drops an exponent, and without a fraction a client would take the number for an integer.
  if (const std::size_t mark = digits.find("e+"); mark != std::string::npos) {
    const std::size_t length = std::stoul(digits.substr(mark + 2)) + (value < 0 ? 2 : 1);
    digits.resize(mark);
    std::erase(digits, '.');
    digits.resize(length, '0');
  }
  if (digits.find_first_of(".e") == std::string::npos) digits += ".0";
  return json::Value::number(arena.copy(digits));
}

json::Value plain_json(graph::StoredValue stored, Arena& arena, int depth) {
  json::check_depth(depth);
  checkpoint();
  switch (stored.tag()) {
    case Tag::Null:
      return {};
    case Tag::False:
    case Tag::True:
      return json::Value::boolean(stored.tag() == Tag::True);
    case Tag::Integer:
      return json::integer(stored.integer(), arena);
    case Tag::Float:
      return real_json(stored.single_precision(), arena);
    case Tag::Double:
      return real_json(stored.double_precision(), arena);
    case Tag::Decimal:
      return json::Value::number(stored.decimal());
    case Tag::Array: {
      json::Array array(arena);
      for (const Bytes element : stored.elements()) {
        array.add(plain_json(graph::StoredValue(element), arena, depth + 1));
      }
      return array.value();
    }
    case Tag::Map: {
      json::Object object(arena);
      for (const graph::MapEntry& entry : stored.entries()) {
        object.add(entry.key, plain_json(graph::StoredValue(entry.value), arena, depth + 1));
      }
      return object.value();
    }
    default:
      return json::Value::string(stored.string());
  }
}

}  // namespace

bool put_scalar(std::string& out, const DataType& type, json::Value value) {
  switch (type.kind) {
    case Kind::String:
      graph::put_tag(out, Tag::String);
      put_java_text(out, value);
      return true;
    case Kind::Boolean:
      return put_boolean(out, value);
    case Kind::Byte:
      return put_ranged<std::int8_t>(out, value);
    case Kind::Short:
      return put_ranged<std::int16_t>(out, value);
    case Kind::Int:
      return put_ranged<std::int32_t>(out, value);
    case Kind::Long:
      return put_ranged<std::int64_t>(out, value);
    case Kind::Float:
    case Kind::Double:
      return put_real(out, type.kind, value);
    case Kind::BigInteger:
    case Kind::BigDecimal:
      return put_decimal(out, type.kind, value);
    case Kind::Date:
      return put_date(out, value);
    case Kind::Enum:
      return put_enum(out, *type.named, value);
    default:
      return false;
  }
}

void put_default(std::string& out, const Attribute& attribute) {
  const DataType& type = *attribute.type;
  if (!type.is_primitive()) return;
  if (const std::optional<std::string>& text = attribute.def->default_value) {
    put_scalar(out, type, json::Value::string(*text));
  } else if (type.kind == Kind::Boolean) {
    graph::put_boolean(out, false);
  } else if (type.kind != Kind::String && !attribute.def->is_unique) {  // Zeros would collide.
    put_scalar(out, type, json::Value::number("0"));
  }
}

std::string accepted_forms(const DataType& type) {
  switch (type.kind) {
    case Kind::Date:
      return R"(A date is milliseconds since 1970, or text such as "2024-03-01T12:00:00.000Z".)";
    case Kind::BigInteger:
    case Kind::BigDecimal:
      return cat("It must be a number of at most ", kMaxDigits, " digits.");
    case Kind::Enum: {
      std::string values;
      for (const EnumElement& element : type.named->def.elements) {
        values += cat(values.empty() ? "" : ", ", element.value);
      }
      return cat("Its values are ", abridged(values), '.');
    }
    default:
      return {};
  }
}

json::Value plain_json(Bytes stored, Arena& arena) {
  return plain_json(graph::StoredValue(stored), arena, 1);
}

}  // namespace metagraph::types
