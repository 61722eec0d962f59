#include "metagraph/search/mention.h"

#include <algorithm>

#include "metagraph/catalog/glossary.h"
#include "metagraph/catalog/records.h"
#include "metagraph/search/condition.h"
#include "metagraph/search/listings.h"

namespace metagraph::search {
namespace {

using catalog::kGreatestWeight;
using catalog::WordQuery;
using graph::VertexId;

constexpr double kTypeNameScore = 1;
constexpr double kTypoFactor = 0.5;
constexpr Score kUnknown{0, kBestScore};

Score at_least(Score score, double least) {
  return {std::max(score.least, least), std::max(score.most, least)};
}

}  // namespace

Mention::Mention(catalog::Session& session, Phrase phrase, std::optional<Typo> typo)
    : phrase_(std::move(phrase)), typo_(std::move(typo)) {
  // Only a whole name, or "data" would find every DataSet.
  for (const types::Type* type : public_entity_types(session.types())) {
    if (folded_.assign(type->name()).letters() == phrase_.letters()) types_.push_back(type);
  }
  find_tags(session);
  find_terms(session);
}

void Mention::find_tags(catalog::Session& session) {
  std::vector<const types::Type*> found;
  for (const types::Type* tag : tag_types(session.types())) {
    const double score = score_in({tag->name(), kGreatestWeight});
    if (score == 0) continue;
    found.push_back(tag);
    tags_[tag->symbol] = score;
    best_mark_ = std::max(best_mark_, score);
  }
  add_all(holders_of(session, found), marked_);
}

void Mention::find_terms(catalog::Session& session) {
  const types::Type* term = catalog::find_type(session.types(), catalog::GlossaryKind::Term);
  if (term == nullptr) return;
  std::vector<graph::Symbol> symbols;
  std::vector<WordQuery> of_type;
  for (const types::Type* type : term->family()) {
    symbols.push_back(type->symbol);
    of_type.push_back(WordQuery::word(catalog::type_key(type->symbol)));
  }
  const auto note = [&](const catalog::DirectoryRow& row) {
    const double score = score_in({row.name.value_or(""), kGreatestWeight});
    if (score > 0) terms_[row.vertex] = score;
    best_mark_ = std::max(best_mark_, score);
    return true;
  };
  // The index would go through every entity that has the word, so a few terms are just read.
  constexpr int kFewTerms = 300;
  const std::optional<WordQuery> words = phrase_.query();
  int count = 0;
  session.directory().scan_types(symbols, catalog::Directory::Columns::All,
                                 [&](const catalog::DirectoryRow& row) {
                                   return note(row) && (!words || ++count < kFewTerms);
                                 });
  if (count == kFewTerms) {
    session.directory().scan_matching(
        WordQuery::all({WordQuery::any(std::move(of_type)), or_unlisted(*words)}), note);
  }
  std::vector<VertexId> found;
  for (const auto& each : terms_) found.push_back(each.first);
  add_all(assignees_of(session, found), marked_);
}

double Mention::score_in(const catalog::WeightedText& text) const {
  return phrase_.score_in(text, folded_.assign(text.text));
}

double Mention::typo_score(const Subject& subject) const {
  const std::size_t size = typo_->nearest_size(folded_.assign(subject.name().value_or("")));
  if (size == 0) return 0;
  const catalog::Grade grade =
      catalog::grade_of({{}, kGreatestWeight, true}, size, folded_.letters().size());
  return kTypoFactor * grade / catalog::kGradesPerWeight;
}

Score Mention::row_score(const Subject& subject) const {
  const catalog::DirectoryRow& row = *subject.row;
  if (!row.has_words()) return kUnknown;
  Score score{0, phrase_.best_score(row.words)};
  if (phrase_.is_one_word()) return {score.most, score.most};
  // Most phrases are found in a name, which saves reading the record.
  for (const auto& [attribute, text] :
       {std::pair(std::string_view("name"), row.name), {"qualifiedName", row.qualified_name}}) {
    if (score.is_known() || !text) continue;
    const int weight = catalog::weight_of(*subject.type->attribute(attribute));
    score = at_least(score, score_in({*text, weight, attribute == "name"}));
  }
  return score;
}

Score Mention::own_score(const Subject& subject) const {
  if (subject.type == nullptr) return subject.missed_by == this ? Score() : kUnknown;
  Score score;
  if (subject.record != nullptr) {
    catalog::for_each_text(*subject.type, *subject.record, [&](const catalog::WeightedText& each) {
      if (each.weight + 1 > score.most) score = at_least(score, score_in(each));
    });
  } else {
    score = row_score(subject);
  }
  if (score.least < kTypeNameScore && std::ranges::count(types_, subject.type) > 0) {
    score = at_least(score, kTypeNameScore);
  }
  if (typo_ && score.least < kTypoFactor * kBestScore) score = at_least(score, typo_score(subject));
  return score;
}

Score Mention::marks_score(const Subject& subject) const {
  if (best_mark_ == 0 || !marked_.find(subject.vertex)) return {};
  if (subject.marks == nullptr) return {0, best_mark_};
  Score score;
  for (const catalog::HeldTag& tag : subject.marks->tags) {
    const auto found = tags_.find(tag.tagging->id.type);
    if (tag.is_shown && found != tags_.end()) score = at_least(score, found->second);
  }
  for (const catalog::AssignedTerm& assigned : subject.marks->terms) {
    const auto found = terms_.find(assigned.term.id);
    if (found != terms_.end()) score = at_least(score, found->second);
  }
  return score;
}

Score Mention::score(const Subject& subject) const {
  const Score own = own_score(subject);
  const Score marks = marks_score(subject);
  return {std::max(own.least, marks.least), std::max(own.most, marks.most)};
}

std::optional<WordQuery> Mention::query(double score) const {
  const std::optional<WordQuery> words = phrase_.query(score);
  if (!words) return std::nullopt;
  std::vector<WordQuery> any{or_unlisted(*words)};
  for (const types::Type* type : types_) {
    if (score < kTypeNameScore) any.push_back(WordQuery::word(catalog::type_key(type->symbol)));
  }
  if (typo_ && score < kTypoFactor * kBestScore) any.push_back(typo_->query());
  return WordQuery::any(std::move(any));
}

}  // namespace metagraph::search
