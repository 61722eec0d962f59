// Phase 1: supertypes, and the attributes declared along them.
#include <algorithm>
#include <cstdint>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/types/limits.h"
#include "metagraph/types/names.h"
#include "resolver.h"

namespace metagraph::types {

void Resolver::resolve_hierarchy() {
  for (const Type& type : registry_.types_) find_parents(type);
  order_parents_first();
  std::vector<const Type*> seen_by(registry_.types_.size());
  for (Type* type : parents_first_) {
    limit_depth(*type);
    collect_ancestors(*type, seen_by);
    collect_declared_attributes(*type);
  }
}

void Resolver::find_parents(const Type& type) {
  for (const std::string& name : type.def.super_types) {
    checkpoint();
    Type* parent = look_up({type.def}, "has the supertype", name, type.def.category,
                           Code::IncompatibleSupertype);
    if (parent != nullptr) {
      notes(type).parents.push_back(parent);
    } else {
      notes(type).incomplete = true;
    }
  }
}

// A depth-first walk with a stack of its own. A supertype that closes a cycle is dropped.
void Resolver::order_parents_first() {
  enum class State : std::uint8_t { New, OnPath, Ordered };
  std::vector<State> states(registry_.types_.size(), State::New);
  std::vector<std::pair<Type*, std::size_t>> path;
  const auto enter = [&](Type& type) {
    if (states[index(type)] != State::New) return;
    states[index(type)] = State::OnPath;
    path.emplace_back(&type, 0);
  };
  for (Type& start : registry_.types_) {
    for (enter(start); !path.empty();) {
      checkpoint();
      auto& [type, next] = path.back();
      std::vector<Type*>& parents = notes(*type).parents;
      if (next == parents.size()) {
        std::erase(parents, nullptr);
        states[index(*type)] = State::Ordered;
        parents_first_.push_back(type);
        path.pop_back();
      } else if (Type*& parent = parents[next++]; states[index(*parent)] == State::OnPath) {
        report_cycle(*type, *std::exchange(parent, nullptr));
      } else {
        enter(*parent);
      }
    }
  }
}

void Resolver::report_cycle(const Type& type, const Type& parent) {
  notes(type).incomplete = true;
  report_.error({type.def}, Code::SupertypeCycle,
                &type == &parent ? "is its own supertype"
                                 : cat("has the supertype ", in_quotes(parent.name()),
                                       ", which descends from it"));
}

void Resolver::limit_depth(const Type& type) {
  Notes& own = notes(type);
  for (const Type* parent : own.parents) {
    own.depth = std::max(own.depth, notes(*parent).depth + 1);
    own.incomplete = own.incomplete || notes(*parent).incomplete;
  }
  if (own.depth <= kMaxInheritanceDepth) return;
  if (own.depth == kMaxInheritanceDepth + 1) {
    report_.error({type.def}, Code::LimitExceeded,
                  cat("has more than ", kMaxInheritanceDepth, " levels of supertypes"));
  }
  own.parents.clear();
  own.incomplete = true;
}

void Resolver::collect_ancestors(Type& type, std::vector<const Type*>& seen_by) {
  const auto add_parents_of = [&](const Type& child) {
    for (const Type* parent : notes(child).parents) {
      if (std::exchange(seen_by[index(*parent)], &type) != &type) type.ancestors.push_back(parent);
    }
  };
  add_parents_of(type);
  std::size_t visited = 0;
  while (visited < type.ancestors.size()) {
    spend(1);
    add_parents_of(*type.ancestors[visited++]);
  }
}

void Resolver::collect_declared_attributes(Type& type) {
  std::vector<const Attribute*> all;
  // Farthest first, so that of two that clash the inherited one stays.
  for (std::size_t left = type.ancestors.size(); left > 0; --left) {
    const std::vector<Attribute>& inherited = notes(*type.ancestors[left - 1]).own_attributes;
    spend(inherited.size());
    for (const Attribute& attribute : inherited) all.push_back(&attribute);
  }
  for (const Attribute& attribute : notes(type).own_attributes) all.push_back(&attribute);
  std::ranges::stable_sort(all, {}, &Attribute::symbol);
  type.attributes.reserve(all.size());
  for (const Attribute* attribute : all) {
    checkpoint();
    if (type.attributes.empty() || type.attributes.back().symbol != attribute->symbol) {
      type.attributes.push_back(*attribute);
    } else {
      report_clash(type, type.attributes.back(), *attribute);
    }
  }
}

void Resolver::report_clash(const Type& type, const Attribute& first, const Attribute& second) {
  if (!is_new_conflict(first.def, second.def)) return;
  report_.error({type.def, first.name()}, Code::AttributeNameClash,
                cat("is declared by both ", in_quotes(first.declarer->name()), " and ",
                    in_quotes(second.declarer->name())),
                "An inherited attribute cannot be overridden: rename or remove one of the two.");
}

}  // namespace metagraph::types
