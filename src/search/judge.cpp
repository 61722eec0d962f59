#include "metagraph/search/judge.h"

#include <algorithm>
#include <unordered_set>

#include "metagraph/base/interrupt.h"
#include "metagraph/catalog/flows.h"
#include "metagraph/search/listings.h"
#include "metagraph/search/mention.h"

namespace metagraph::search {
namespace {

using Verdict = std::optional<bool>;
using Subjects = Judge::Subjects;

struct Tester {
  const Subject& subject;
  const types::Registry& types;

  // One part with the `decisive` verdict settles the whole.
  Verdict among(std::span<const Condition> parts, bool decisive) const {
    Verdict whole = !decisive;
    for (const Condition& part : parts) {
      checkpoint();
      const Verdict own = part.visit(*this);
      if (own == decisive) return decisive;
      if (!own) whole.reset();
    }
    return whole;
  }

  Verdict operator()(const AllOf& test) const { return among(test.parts, false); }
  Verdict operator()(const AnyOf& test) const { return among(test.parts, true); }

  Verdict operator()(const Not& test) const {
    const Verdict own = test.part->visit(*this);
    return own ? Verdict(!*own) : std::nullopt;
  }

  Verdict operator()(const OfType& test) const {
    return std::ranges::binary_search(test.types, subject.type);
  }

  Verdict operator()(const Among& test) const {
    return std::ranges::binary_search(test.vertices, subject.vertex);
  }

  Verdict operator()(const Comparison& test) const {
    const Field& field = test.field;
    // Another type's attribute of the same name may be of another kind.
    if (field.source == Field::Source::Attribute &&
        !subject.type->is_a(*field.attribute->declarer)) {
      return test.holds({});
    }
    if (subject.depth() >= field.depth) {
      std::string scratch;
      return test.holds(value_of(field, subject, types, scratch));
    }
    if (subject.depth() < Depth::Row || test.keys.empty() || field.is_unique()) return std::nullopt;
    const bool has_key = std::ranges::any_of(subject.row->words, [&](const catalog::Word& word) {
      return word.grade == 0 && std::ranges::binary_search(test.keys, word.text, std::less());
    });
    return has_key == (test.op == Operator::Equal);
  }

  Verdict operator()(const Tagged& test) const {
    if (subject.copied_tag != graph::Symbol::None && !test.where) {
      const types::Type& tag = types.at(subject.copied_tag);
      if (std::ranges::count(test.tags, &tag) > 0 && catalog::may_have_tag(*subject.type, tag))
        return true;
    }
    if (subject.marks == nullptr) return std::nullopt;
    return std::ranges::any_of(subject.marks->tags, [&](const catalog::HeldTag& held) {
      const Subject tag{.type = &types.at(held.tagging->id.type), .tagging = held.tagging};
      return held.is_shown && std::ranges::count(test.tags, tag.type) > 0 &&
             (!test.where || verdict(*test.where, tag, types) == true);
    });
  }

  Verdict operator()(const Assigned& test) const {
    if (subject.marks == nullptr) return std::nullopt;
    return std::ranges::any_of(subject.marks->terms, [&](const catalog::AssignedTerm& assigned) {
      return std::ranges::count(test.terms, assigned.term.id) > 0;
    });
  }

  Verdict operator()(const Through& test) const {
    return subject.type->is_a(*test.holder) ? std::nullopt : Verdict(false);
  }

  Verdict operator()(const Mentions& test) const {
    const Score score = test.mention->score(subject);
    return score.least > 0 || score.most == 0 ? Verdict(score.least > 0) : std::nullopt;
  }
};

// Both are in the same order.
Subjects without(const Subjects& all, const Subjects& some) {
  Subjects rest;
  auto next = some.begin();
  for (Subject* each : all) {
    if (next != some.end() && *next == each) {
      ++next;
    } else {
      rest.push_back(each);
    }
  }
  return rest;
}

}  // namespace

Verdict verdict(const Condition& condition, const Subject& subject, const types::Registry& types) {
  return condition.visit(Tester{subject, types});
}

Subjects Judge::filter_through(const Through& test, Subjects subjects) {
  std::erase_if(subjects, [&](const Subject* each) { return !each->type->is_a(*test.holder); });
  std::vector<const graph::Record*> records;
  for (const Subject* each : subjects) records.push_back(each->record);
  Arena arena;
  const std::pmr::vector<Step> steps = steps_from(session_, records, test.attribute->name(), arena);

  std::pmr::unordered_map<const graph::Record*, Subject> targets(&arena);
  Subjects distinct;
  for (const Step& step : steps) {
    const auto [target, is_new] =
        targets.try_emplace(step.far, Subject::of(*step.far, session_.types()));
    if (is_new) distinct.push_back(&target->second);
  }
  std::pmr::unordered_set<const graph::Record*> passed(&arena);
  for (const Subject* each : Judge(session_, terms_).filter(*test.where, distinct))
    passed.insert(each->record);

  Subjects found;
  for (const Step& step : steps) {
    if (!passed.contains(step.far)) continue;
    if (found.empty() || found.back() != subjects[step.start])
      found.push_back(subjects[step.start]);
  }
  return found;
}

void Judge::load_marks(std::span<Subject* const> subjects) {
  std::vector<const graph::Record*> records;
  for (const Subject* each : subjects) {
    if (each->marks == nullptr) records.push_back(each->record);
  }
  if (records.empty()) return;
  marks_.load(records, terms_);
  for (Subject* each : subjects) {
    if (each->marks == nullptr) each->marks = &marks_.of(each->vertex);
  }
}

Subjects Judge::filter(const Condition& condition, Subjects subjects) {
  checkpoint();
  if (subjects.empty()) return subjects;
  if (const auto* all = std::get_if<AllOf>(&condition)) {
    for (const Condition& part : all->parts) subjects = filter(part, subjects);
    return subjects;
  }
  if (const auto* any = std::get_if<AnyOf>(&condition)) {
    Subjects failing = subjects;
    for (const Condition& part : any->parts) {
      failing = without(failing, filter(part, failing));
    }
    return without(subjects, failing);
  }
  if (const auto* negation = std::get_if<Not>(&condition)) {
    return without(subjects, filter(*negation->part, subjects));
  }
  if (const auto* through = std::get_if<Through>(&condition)) {
    return filter_through(*through, std::move(subjects));
  }
  const types::Registry& types = session_.types();
  Subjects failing;
  Subjects open;
  for (Subject* each : subjects) {
    checkpoint();
    const Verdict found = verdict(condition, *each, types);
    if (found != true) (found ? failing : open).push_back(each);
  }
  load_marks(open);
  std::erase_if(open,
                [&](const Subject* each) { return verdict(condition, *each, types) == true; });
  return without(without(subjects, failing), open);
}

}  // namespace metagraph::search
