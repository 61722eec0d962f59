// What any delete must do about the terms and categories among its victims.
#pragma once

#include <span>
#include <vector>

#include "metagraph/catalog/editor.h"

namespace metagraph::catalog {

/// It costs nothing if there are none.
class GlossaryDeletion {
 public:
  /// Before the victims go. Throws Code::TermHasAssignments if a survivor has one of the terms.
  GlossaryDeletion(Editor& editor, std::span<const graph::Record* const> victims);

  /// Afterwards: gives the categories that lost their parents the names of the top level.
  void finish();

 private:
  Editor& editor_;
  std::vector<const graph::Record*> orphans_;
};

}  // namespace metagraph::catalog
