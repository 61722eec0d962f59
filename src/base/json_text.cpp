#include "metagraph/base/json_text.h"

#include <array>
#include <map>
#include <nlohmann/json.hpp>
#include <vector>

#include "metagraph/base/error.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"

namespace metagraph::json {
namespace {

// Receives the parser's events, which unlike its own tree keep a fraction's digits.
class TreeBuilder : public nlohmann::json::json_sax_t {
 public:
  explicit TreeBuilder(Arena& arena) : arena_(arena) {}

  Value root() const { return root_; }

  bool null() override { return add({}); }
  bool boolean(bool value) override { return add(Value::boolean(value)); }
  bool number_integer(std::int64_t value) override { return add(integer(value, arena_)); }
  bool number_unsigned(std::uint64_t value) override { return add_number(std::to_string(value)); }
  bool number_float(double /*value*/, const std::string& digits) override {
    return add_number(digits);
  }
  bool string(std::string& text) override { return add(Value::string(keep(text))); }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool key(std::string& text) override {
    open_.back().key = keep(text);
    return true;
  }
  bool start_object(std::size_t /*size*/) override { return open({{}, Object(arena_), {}}); }
  bool start_array(std::size_t /*size*/) override { return open({Array(arena_), {}, {}}); }
  bool end_object() override { return close(open_.back().object->value()); }
  bool end_array() override { return close(open_.back().array->value()); }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::detail::exception& /*cause*/) override {
    throw Error(Code::BadRequest, cat("invalid JSON at byte ", position));
  }

 private:
  struct Container {
    std::optional<Array> array;
    std::optional<Object> object;
    std::string_view key;
  };

  std::string_view keep(std::string_view text) {
    if (text.find('\0') != std::string_view::npos) {
      throw Error(Code::BadRequest, R"(PostgreSQL's text cannot hold \u0000)");
    }
    return arena_.copy(text);
  }

  bool open(const Container& container) {
    open_.push_back(container);
    check_depth(static_cast<int>(open_.size()));
    return true;
  }

  bool close(Value value) {
    open_.pop_back();
    return add(value);
  }

  bool add_number(std::string_view digits) { return add(Value::number(arena_.copy(digits))); }

  bool add(Value value) {
    checkpoint();
    if (open_.empty()) {
      root_ = value;
    } else if (open_.back().array) {
      open_.back().array->add(value);
    } else {
      open_.back().object->add(open_.back().key, value);
    }
    return true;
  }

  Arena& arena_;
  std::vector<Container> open_;
  Value root_;
};

// The bytes that need an escape, or a check that they are UTF-8.
constexpr auto kIsSpecial = [] {
  std::array<unsigned char, 256> table{};
  for (std::size_t c = 0; c < table.size(); ++c) {
    table[c] = c < ' ' || c >= 0x80 || c == '"' || c == '\\' ? 1 : 0;
  }
  return table;
}();

void write_string(std::string_view text, std::string& out) {
  unsigned special = 0;
  for (const char c : text) special |= kIsSpecial[static_cast<unsigned char>(c)];
  if (special == 0) {
    ((out += '"') += text) += '"';
  } else {
    out += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
}

struct Writer {
  bool sorts_keys = true;
  std::size_t enough = std::string::npos;  // It stops early once `out` is that long.
  std::string out{};

  template <typename Members>
  void write_members(const Members& members) {
    out += '{';
    for (bool is_first = true; const auto& [key, member] : members) {
      if (!std::exchange(is_first, false)) out += ',';
      write_string(key, out);
      out += ':';
      write(member);
    }
    out += '}';
  }

  void write(Value value) {
    if (out.size() >= enough) return;
    checkpoint();
    switch (value.kind()) {
      case Kind::Null:
        out += "null";
        break;
      case Kind::Boolean:
        out += value.is_true() ? "true" : "false";
        break;
      case Kind::Number:
        out += value.text();
        break;
      case Kind::String:
        write_string(value.text().substr(0, enough), out);
        break;
      case Kind::Array:
        out += '[';
        for (bool is_first = true; const Value element : value.elements()) {
          if (!std::exchange(is_first, false)) out += ',';
          write(element);
        }
        out += ']';
        break;
      case Kind::Object:
        if (sorts_keys) {
          std::map<std::string_view, Value> sorted;
          for (const Member& member : value.members()) sorted[member.key] = member.value;
          write_members(sorted);
        } else {
          write_members(value.members());
        }
        break;
    }
  }

  std::string text_of(Value value) && {
    write(value);
    return std::move(out);
  }
};

}  // namespace

Value parse(std::string_view text, Arena& arena) {
  TreeBuilder builder(arena);
  nlohmann::json::sax_parse(text, &builder);
  return builder.root();
}

std::string dump(Value value) { return Writer().text_of(value); }

std::string dump_in_order(Value value) { return Writer{.sorts_keys = false}.text_of(value); }

std::string excerpt(Value value) {
  constexpr std::size_t kMoreThanIsShown = 1000;
  return abridged(Writer{.enough = kMoreThanIsShown}.text_of(value));
}

}  // namespace metagraph::json
