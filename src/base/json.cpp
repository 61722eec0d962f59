#include "metagraph/base/json.h"

#include <charconv>

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"

namespace metagraph::json {

void check_depth(int depth) {
  if (depth > kMaxDepth) {
    throw Error(Code::LimitExceeded,
                cat("the document is nested more than ", kMaxDepth, " levels deep"));
  }
}

std::optional<std::int64_t> Value::integer() const {
  const std::string_view digits = text();
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (error != std::errc() || end != digits.end()) return std::nullopt;
  return value;
}

const Value* Value::find(std::string_view key) const {
  for (const Member& member : members()) {
    if (member.key == key) return &member.value;
  }
  return nullptr;
}

Value Value::operator[](std::string_view key) const {
  const Value* found = find(key);
  return found != nullptr ? *found : Value();
}

Value integer(std::int64_t value, Arena& arena) {
  return Value::number(arena.copy(std::to_string(value)));
}

Value copied(std::string_view text, Arena& arena) { return Value::string(arena.copy(text)); }

Value guid(const Guid& guid, Arena& arena) {
  return copied({guid.spelt().data(), Guid::kTextSize}, arena);
}

Value with_member(Value object, std::string_view key, Value value, Arena& arena) {
  Object changed(arena, object.members().size() + 1);
  for (const Member& member : object.members()) {
    if (member.key != key) changed.add(member.key, member.value);
  }
  return changed.add(key, value).value();
}

}  // namespace metagraph::json
