// The definitions of a registry while a change is being made to them.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "metagraph/base/text.h"
#include "metagraph/types/changes.h"
#include "metagraph/types/reporter.h"

namespace metagraph::types {

/// Each step reports what it finds wrong and carries on. A draft takes one definition per name.
class Draft {
 public:
  Draft(const Registry& current, const Author& author);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  Reporter& report() { return report_; }

  void create(TypeDef def);
  /// Finds the type by guid or else by name, and holds `def` to the rules of an update.
  void update(TypeDef def);
  /// Overwrites `type` whether or not that suits stored entities, as some patches do.
  void replace(const Type& type, TypeDef def);

  /// Resolves the result. The draft is spent afterwards.
  Change finish();

 private:
  bool claim_name(const TypeDef& def);
  const Type* find_updated(const TypeDef& def);
  void overwrite(const Type& type, TypeDef def);

  const Registry& current_;
  const Author& author_;
  Problems problems_;
  Reporter report_{problems_};
  /// The current definitions in their order, then the new ones.
  TypeDefs defs_;
  std::unordered_map<Guid, std::string> names_by_guid_;
  std::unordered_map<std::string, Category, StringHash, std::equal_to<>> requested_;
};

}  // namespace metagraph::types
