#include "metagraph/types/reporter.h"

#include <utility>

#include "metagraph/base/text.h"
#include "metagraph/types/limits.h"
#include "metagraph/types/names.h"

namespace metagraph::types {
namespace {

constexpr std::size_t kMaxHints = 200;

std::string bounded(std::string_view name) {
  return name.size() > kMaxNameLength ? abridged(name) : std::string(name);
}

Problem problem_at(Place place, std::string_view predicate, std::string hint) {
  return {.type_name = bounded(place.def.name),
          .attribute = bounded(place.attribute),
          .message = cat(subject(place.def, place.attribute), ' ', predicate),
          .hint = std::move(hint)};
}

}  // namespace

void Reporter::error(Place place, Code code, std::string_view predicate, std::string hint) {
  Problem problem = problem_at(place, predicate, std::move(hint));
  problem.code = code;
  add(std::move(problem));
}

void Reporter::warning(Place place, std::string_view predicate, std::string hint) {
  Problem problem = problem_at(place, predicate, std::move(hint));
  problem.severity = Severity::Warning;
  add(std::move(problem));
}

void Reporter::add(Problem problem) {
  if (problem.severity == Severity::Error && ++errors_ > kMaxErrors) {
    if (errors_ > kMaxErrors + 1) return;
    problem = {.code = Code::LimitExceeded,
               .message = cat("there are more errors than the ", kMaxErrors, " that are listed")};
  }
  problem.phase = phase_;
  problems_.push_back(std::move(problem));
}

bool Reporter::can_afford_hint() { return ++hints_ <= kMaxHints; }

}  // namespace metagraph::types
