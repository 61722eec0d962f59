// Small numbers that stand in cells for the names of types, attributes and edge labels.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "metagraph/base/bytes.h"
#include "metagraph/base/text.h"

namespace metagraph::graph {

enum class Symbol : std::uint32_t { None = 0 };

void put_symbol(std::string& out, Symbol symbol);
Symbol read_symbol(ByteReader& reader);

/// A tenant's names. The table only grows, so a stored symbol never changes its meaning.
class Symbols {
 public:
  static Symbols decode(Bytes bytes);
  std::string encode() const;

  /// The symbol of `name`, which is added if it is new.
  Symbol intern(std::string_view name);
  /// Symbol::None if `name` has no symbol.
  Symbol find(std::string_view name) const;
  bool has(Symbol symbol) const { return static_cast<std::size_t>(symbol) - 1 < names_.size(); }
  /// Valid until the next intern(). An unknown symbol throws Code::DamagedData.
  std::string_view name(Symbol symbol) const;

 private:
  std::vector<std::string> names_;
  std::unordered_map<std::string, Symbol, StringHash, std::equal_to<>> symbols_;
};

}  // namespace metagraph::graph
