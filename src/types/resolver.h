// Fills a registry from definitions, in three phases.
//
// An error does not stop it: what is broken is left out, and so is any check that would only find
// the gap again.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "metagraph/types/registry.h"
#include "metagraph/types/reporter.h"

namespace metagraph::types {

/// The reference that `type` is, or is an array or a map of. Otherwise nullptr.
const DataType* reference_in(const DataType& type);

/// The label of the edges that store an attribute of `holder` in the manner of a plain reference.
std::string legacy_label(const Type& holder, std::string_view attribute);

class Resolver {
 public:
  Resolver(Registry& registry, Problems& problems) : registry_(registry), report_(problems) {}

  /// False if it reported any error.
  bool resolve(TypeDefs defs);

 private:
  /// A relationship end, and the attribute that it makes where none of its name is declared.
  struct End {
    Attribute attribute;

    const Link& link() const { return attribute.links.front(); }
  };

  /// What is known of a type beyond what the registry keeps.
  struct Notes {
    std::vector<Type*> parents;
    std::size_t depth = 0;
    /// An error cost it or an ancestor a supertype, so it may lack what it should inherit.
    bool incomplete = false;
    std::vector<Attribute> own_attributes;
    std::vector<End> own_ends;
    /// Own and inherited, by symbol and then by the name of the relationship type.
    std::vector<const End*> ends;
    /// Ends on this type whose relationship type has no usable other end.
    std::set<std::string_view> broken_ends;
    /// Of a relationship type.
    std::array<Type*, 2> end_types{};
    /// Of a classification: an error leaves its allowed entity types unknown.
    bool restriction_unknown = false;
  };

  struct BusinessUse {
    const Type* declarer;
    std::string_view attribute;
    Type* entity_type;
  };

  struct TooLarge {};

  // resolver.cpp
  void adopt(TypeDefs defs);
  Notes& notes(const Type& type) { return notes_[index(type)]; }
  std::size_t index(const Type& type) const { return &type - registry_.types_.data(); }
  Type& edit(const Type& type) { return registry_.types_[index(type)]; }
  /// Reports a name that is not a type of `category`. `role` reads "has the supertype".
  Type* look_up(Place place, std::string_view role, std::string_view name, Category category,
                Code wrong_category);
  void report_unknown(Place place, std::string_view role, std::string_view name,
                      std::optional<Category> category);
  /// False if these two were reported before, on an ancestor.
  bool is_new_conflict(const void* first, const void* second);
  /// Counts entries against kMaxResolvedEntries, and throws TooLarge beyond it.
  void spend(std::size_t entries);

  // resolve_data_types.cpp
  const DataType* data_type(Place place, std::string_view name);
  const DataType* parse_data_type(Place place, std::string_view name);
  bool fill_data_type(Place place, std::string_view name, DataType& type);
  void mark_holders_of_references();

  // Phase 1: resolve_names.cpp
  void resolve_names();
  Attribute declare(const Type& type, const AttributeDef& def);
  void check_constraints(Place place, const Attribute& attribute);
  void check_inverse(Place place, const Type& target, std::string_view inverse);
  void check_business_attribute(Place place, const Attribute& attribute);
  void resolve_end_types(const Type& relationship);

  // Phase 1: resolve_hierarchy.cpp
  void resolve_hierarchy();
  void find_parents(const Type& type);
  void order_parents_first();
  void report_cycle(const Type& type, const Type& parent);
  void limit_depth(const Type& type);
  void collect_ancestors(Type& type, std::vector<const Type*>& seen_by);
  void collect_declared_attributes(Type& type);
  void report_clash(const Type& type, const Attribute& first, const Attribute& second);

  // Phase 2: resolve_links.cpp
  void link_types();
  void link_relationship(Type& relationship);
  Link make_link(const Type& relationship, int end);
  const Attribute* declared_at(const Type& relationship, int end);
  std::string edge_label(const Type& relationship, int end);
  void add_end(const Type& relationship, int end);
  void collect_ends(const Type& type);
  bool fits_declared_attribute(const Type& type, const End& end);
  bool fits_namesake(const Type& type, const End& end, const End& namesake);

  // Phase 3: resolve_inheritance.cpp
  void resolve_inheritance();
  void add_relationship_attributes(Type& type);
  void warn_of_uncovered_references(const Type& type);
  void apply_entity_options(Type& type);
  std::vector<std::string> listed_names(const Type& type, std::string_view option);
  void attach_business_attributes();
  void restrict_classification(Type& type);
  std::vector<const Type*> listed_entity_types(const Type& classification);

  Registry& registry_;
  Reporter report_;
  std::vector<Notes> notes_;
  std::vector<Type*> parents_first_;
  std::vector<BusinessUse> business_uses_;
  std::unordered_map<std::string_view, const DataType*> data_types_by_name_;
  /// Stands for an attribute's type that could not be resolved.
  DataType unresolved_;
  std::set<std::pair<const void*, const void*>> conflicts_;
  std::size_t entries_ = 0;
};

/// The attribute with `symbol` in a type's list, which needs no index by name. Or nullptr.
const Attribute* find_attribute(std::span<const Attribute> attributes, graph::Symbol symbol);

}  // namespace metagraph::types
