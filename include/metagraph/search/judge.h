// Decides whether entities satisfy a condition, reading no more of them than that takes.
#pragma once

#include <optional>

#include "metagraph/search/condition.h"

namespace metagraph::search {

/// From what the subject has, reading nothing. None if that is not enough. For a tag or a
/// relationship, and comparisons however combined, it always is.
std::optional<bool> verdict(const Condition& condition, const Subject& subject,
                            const types::Registry& types);

/// Reads more of subjects that have their records. What it gives them lives as long as it does.
class Judge {
 public:
  using Subjects = std::vector<Subject*>;

  Judge(catalog::Session& session, catalog::MarkReader::Terms terms)
      : session_(session), terms_(terms) {}

  /// Those that satisfy it, in the same order. It reads the store a few times per test at most.
  Subjects filter(const Condition& condition, Subjects subjects);

  /// For those that lack them.
  void load_marks(std::span<Subject* const> subjects);

 private:
  Subjects filter_through(const Through& test, Subjects subjects);

  catalog::Session& session_;
  catalog::MarkReader::Terms terms_;
  Arena arena_;
  catalog::MarkReader marks_{session_, arena_};
};

}  // namespace metagraph::search
