#include "metagraph/search/ranking.h"

#include <algorithm>

#include "metagraph/graph/values.h"

namespace metagraph::search {
namespace {

using catalog::Share;
using catalog::WordQuery;

constexpr double kSpeltBonus = catalog::kGreatestWeight + 1;
constexpr double kExactBonus = 2 * kSpeltBonus;

}  // namespace

Ranking::Ranking(std::string_view text, std::vector<std::shared_ptr<const Mention>> wanted)
    : text_(text), spelling_(text, {}), wanted_(std::move(wanted)) {}

double Ranking::bonus(const Subject& subject) const {
  const std::optional<std::string_view> name = subject.name();
  if (name == text_ || subject.qualified_name() == text_) return kExactBonus;
  const bool is_spelt = name && !spelling_.empty() &&
                        name_.assign(*name).letters() == spelling_.letters() &&
                        spelling_.score_in({*name, 1}, name_) > 0;
  return is_spelt ? kSpeltBonus : 0;
}

Score Ranking::rank(const Subject& subject) const {
  Score sum;
  for (const auto& mention : wanted_) {
    const Score own = mention->score(subject);
    sum = {sum.least + own.least, sum.most + own.most};
  }
  const auto count = static_cast<double>(std::max<std::size_t>(wanted_.size(), 1));
  const Score mean{sum.least / count, sum.most / count};
  if (subject.type == nullptr) {
    const bool lacks_words = wanted_.size() == 1 && subject.missed_by == wanted_[0].get();
    return {mean.least, mean.most + (lacks_words ? 0 : kExactBonus)};
  }
  const double extra = bonus(subject);
  return {mean.least + extra, mean.most + extra};
}

void Ranking::add_exact(catalog::Session& session, std::vector<WordQuery>& any,
                        Sources& sources) const {
  std::string value;
  graph::put_string(value, text_);
  Arena arena;
  graph::Workspace graph(session.store(), arena);
  std::vector<graph::VertexId> unique;
  for (const char* attribute : {"name", "qualifiedName"}) {
    const graph::Symbol symbol = session.types().symbols().find(attribute);
    any.push_back(WordQuery::word(catalog::value_key(symbol, value)));
    for (const graph::Holder& holder : graph.holders(graph::unique_key(symbol, value, arena))) {
      unique.push_back(holder.vertex);
    }
  }
  sources.listings.push_back(listing_that_keeps(std::move(unique)));
}

// A better entity has a greater bonus, or a greater score for some term.
std::optional<Sources> Ranking::above(catalog::Session& session, const Subject& subject) const {
  Sources sources;
  std::vector<WordQuery> any;
  for (const auto& mention : wanted_) {
    const double score = mention->score(subject).least;
    std::optional<WordQuery> better = mention->query(score);
    if (!better) return std::nullopt;
    any.push_back(*std::move(better));
    if (mention->best_marks_score() > score)
      sources.listings.push_back(listing_of(mention->marked()));
  }
  if (any.empty()) return std::nullopt;
  const double own_bonus = bonus(subject);
  if (own_bonus < kExactBonus) add_exact(session, any, sources);
  if (std::optional<WordQuery> words = spelling_.query(); words && own_bonus < kSpeltBonus) {
    const bool is_whole = spelling_.is_one_word() && spelling_.letters().size() <= kLongestWord;
    words->least_share = is_whole ? Share::All : Share::Some;
    any.push_back(*std::move(words));
  }
  sources.query = WordQuery::any(std::move(any));
  return sources;
}

}  // namespace metagraph::search
