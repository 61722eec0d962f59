#include "metagraph/graph/symbols.h"

#include <limits>

namespace metagraph::graph {

void put_symbol(std::string& out, Symbol symbol) {
  put_varint(out, static_cast<std::uint32_t>(symbol));
}

Symbol read_symbol(ByteReader& reader) {
  const std::uint64_t number = reader.varint();
  if (number > std::numeric_limits<std::uint32_t>::max()) throw_damaged("a symbol is too large");
  return static_cast<Symbol>(number);
}

Symbols Symbols::decode(Bytes bytes) {
  Symbols symbols;
  for (ByteReader reader(bytes); !reader.done();) symbols.intern(reader.sized());
  return symbols;
}

std::string Symbols::encode() const {
  std::string out;
  for (const std::string& name : names_) put_sized(out, name);
  return out;
}

Symbol Symbols::intern(std::string_view name) {
  if (const Symbol known = find(name); known != Symbol::None) return known;
  names_.emplace_back(name);
  return symbols_[names_.back()] = static_cast<Symbol>(names_.size());
}

Symbol Symbols::find(std::string_view name) const {
  const auto found = symbols_.find(name);
  return found == symbols_.end() ? Symbol::None : found->second;
}

std::string_view Symbols::name(Symbol symbol) const {
  const auto number = static_cast<std::size_t>(symbol);
  if (!has(symbol)) throw_damaged(cat("symbol ", number, " is unknown"));
  return names_[number - 1];
}

}  // namespace metagraph::graph
