// What every kind of search is compiled to: a test of one entity.
#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "metagraph/search/comparison.h"

namespace metagraph::search {

struct Condition;
using Inner = std::shared_ptr<const Condition>;

/// Code may recurse over a condition, so those who build one refuse deeper nesting.
constexpr int kMaxNesting = 100;

/// True if it has no parts.
struct AllOf {
  std::vector<Condition> parts;
};

struct AnyOf {
  std::vector<Condition> parts;
};

struct Not {
  Inner part;
};

/// The entity is of exactly one of these types.
struct OfType {
  std::vector<const types::Type*> types;  ///< In order of their addresses.
};

/// It shows a tag of exactly one of these types, direct or propagated.
struct Tagged {
  std::vector<const types::Type*> tags;
  Inner where;  ///< If set, what that same tag must satisfy: comparisons, however combined.
};

/// It has one of these glossary terms.
struct Assigned {
  std::vector<graph::VertexId> terms;
};

/// An attribute that is stored as edges leads to an entity that satisfies `where`. Like every step
/// of a search, it follows active edges, and deleted ones of which an end is deleted.
struct Through {
  const types::Type* holder = nullptr;
  const types::Attribute* attribute = nullptr;
  Inner where;
};

/// It is one of these entities.
struct Among {
  std::span<const graph::VertexId> vertices;  ///< In order.
};

/// It mentions a word or a phrase. See text_query.h.
struct Mentions {
  std::shared_ptr<const Mention> mention;
};

struct Condition : std::variant<AllOf, AnyOf, Not, OfType, Comparison, Tagged, Assigned, Through,
                                Among, Mentions> {
  using variant::variant;

  template <typename Visitor>
  decltype(auto) visit(Visitor&& visitor) const {
    return std::visit(std::forward<Visitor>(visitor), static_cast<const variant&>(*this));
  }
};

inline Inner inner(Condition condition) {
  return std::make_shared<const Condition>(std::move(condition));
}

/// In order of their addresses. The entity types leave out the internal ones.
std::vector<const types::Type*> public_entity_types(const types::Registry& types);
std::vector<const types::Type*> tag_types(const types::Registry& types);

/// The nearest type of which all the targets of an attribute that is stored as edges are; nullptr
/// if there is none.
const types::Type* target_of(const types::Attribute& attribute);

/// The terms with this qualified name, or with this name if it has no "@".
std::vector<graph::VertexId> terms_called(catalog::Session& session, std::string_view name);

/// That the entity is not deleted.
Condition is_active(const types::Registry& types);

}  // namespace metagraph::search
