// What the names in a DSL query stand for.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "metagraph/search/dsl_parser.h"
#include "metagraph/search/field.h"

namespace metagraph::search::dsl {

/// The most references that one dotted name may cross.
constexpr std::size_t kMaxHops = 10;

struct Hop {
  const types::Type* holder = nullptr;
  const types::Attribute* attribute = nullptr;

  bool operator==(const Hop&) const = default;
};

/// Starts at the entities of a stage, crosses references, and ends at a field or at entities.
struct Path {
  std::size_t stage = 0;
  std::vector<Hop> hops;
  const types::Type* type = nullptr;  ///< Of the entities reached; none if they may be of any.
  const types::Type* tag = nullptr;   ///< Set if the field is one of this tag.
  std::optional<Field> field;
};

/// The sources of a query so far. The first begins stage 0, and each reference that a later one
/// follows begins another.
class Scope {
 public:
  explicit Scope(const types::Registry& types) : types_(types) {}

  std::size_t stage() const { return stage_types_.size() - 1; }
  /// The entities of the present stage.
  Path here() const { return {.stage = stage(), .type = stage_types_.back()}; }

  /// Notes that they are all of this entity type.
  void narrow(const types::Type& type);
  void follow(const Hop& hop);

  /// Has `name` stand for the present stage, and for the attributes of `tag` if there is one.
  void add_source(std::string_view name, const types::Type* tag);
  /// The same, but it hides other meanings. Throws if it is an alias already.
  void add_alias(const Word& name, const types::Type* tag);

  /// Throws Code::DslUnknownName, with the nearest name as a hint.
  Path resolve(const Word& name) const;
  /// The same for a name that is read from where `path` ends.
  Path extend(Path path, const Word& name) const;

  /// Whether `name` is a reference of the present stage's entities.
  bool is_reference(std::string_view name) const;

 private:
  enum class Origin : std::uint8_t { Alias, Source, Reference };
  struct Binding {
    std::string name;
    Origin origin = Origin::Source;
    std::size_t stage = 0;
    const types::Type* tag = nullptr;
  };

  std::optional<Path> from_binding(const Word& name, Origin origin) const;
  std::optional<Path> from_type(const Word& name) const;
  Path from_tag(Path path, const types::Type& tag, const Word& name) const;
  [[noreturn]] void reject(const types::Type* owner, const Word& name) const;

  const types::Registry& types_;
  std::vector<const types::Type*> stage_types_{nullptr};
  std::vector<Binding> bindings_;
};

/// The entity type or tag whose name is all of `name`, or the longest part of it before a dot.
const types::Type* leading_type(const types::Registry& types, std::string_view name);

/// Throws Code::DslUnknownName unless there is such a tag.
const types::Type& require_tag(const types::Registry& types, const Word& name);

/// Throws Code::DslUnknownName for a source, which if it is not the first follows `previous`.
[[noreturn]] void reject_source(const types::Registry& types, const Word& name,
                                const types::Type* previous);

}  // namespace metagraph::search::dsl
