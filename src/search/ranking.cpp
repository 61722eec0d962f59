#include "metagraph/search/ranking.h"

#include <algorithm>

#include "metagraph/base/text.h"
#include "metagraph/graph/values.h"

namespace metagraph::search {
namespace {

using catalog::Share;
using catalog::WordQuery;

constexpr double kSpeltBonus = catalog::kGreatestWeight + 1;
constexpr double kExactBonus = 2 * kSpeltBonus;

}  // namespace

Ranking::Ranking(std::string_view text, std::vector<std::shared_ptr<const Mention>> wanted)
    : text_(text), letters_(FoldedText().assign(text).letters()), wanted_(std::move(wanted)) {}

double Ranking::bonus(const Subject& subject, bool has_own_words) const {
  if (subject.type == nullptr) return has_own_words ? kExactBonus : 0;
  const std::optional<std::string_view> name = subject.name();
  if (name == text_ || subject.qualified_name() == text_) return kExactBonus;
  const bool is_spelt = has_own_words && name && name_.assign(*name).letters() == letters_;
  return is_spelt ? kSpeltBonus : 0;
}

Score Ranking::rank(const Subject& subject) const {
  Score sum;
  Score own_sum;
  for (const auto& mention : wanted_) {
    const Score own = mention->own_score(subject);
    const Score marks = mention->marks_score(subject);
    own_sum = {own_sum.least + own.least, own_sum.most + own.most};
    sum = {sum.least + std::max(own.least, marks.least), sum.most + std::max(own.most, marks.most)};
  }
  const auto count = static_cast<double>(std::max<std::size_t>(wanted_.size(), 1));
  const double most = bonus(subject, own_sum.most > 0 || wanted_.empty());
  const bool is_sure = subject.type != nullptr && (own_sum.least > 0 || own_sum.most == 0);
  return {sum.least / count + (is_sure ? most : 0), sum.most / count + most};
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
  const double own_bonus = bonus(subject, true);
  if (own_bonus < kExactBonus) add_exact(session, any, sources);
  if (own_bonus < kSpeltBonus) {
    any.push_back(WordQuery::word(utf8_prefix(letters_, kLongestWord)));
    any.back().least_share = letters_.size() > kLongestWord ? Share::Some : Share::All;
    const Phrase spelling(text_, {});
    if (std::optional<WordQuery> words = spelling.query(); words && !spelling.is_one_word()) {
      words->least_share = Share::Some;
      any.push_back(*std::move(words));
    }
  }
  sources.query = WordQuery::any(std::move(any));
  return sources;
}

}  // namespace metagraph::search
