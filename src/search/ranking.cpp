#include "metagraph/search/ranking.h"

#include <algorithm>

#include "metagraph/base/text.h"

namespace metagraph::search {
namespace {

constexpr double kSpeltBonus = catalog::kGreatestWeight;
constexpr double kExactBonus = 2 * kSpeltBonus + 1;

}  // namespace

Ranking::Ranking(std::string_view text, std::vector<std::shared_ptr<const Mention>> wanted)
    : text_(text), letters_(FoldedText().assign(text).letters()), wanted_(std::move(wanted)) {}

double Ranking::bonus(const Subject& subject, bool has_own_words) const {
  if (subject.type == nullptr) return has_own_words ? kExactBonus : 0;
  const std::optional<std::string_view> name = subject.name();
  if (name == text_ || subject.qualified_name() == text_) return kExactBonus;
  if (!has_own_words) return 0;
  const std::string_view letters = name_.assign(name.value_or("")).letters();
  if (letters == letters_ || equal_ignoring_case(subject.qualified_name().value_or(""), text_)) {
    return kSpeltBonus + 1;
  }
  std::size_t covered = 0;
  for (const auto& mention : wanted_) covered += mention->letters_in(name_);
  // Below 1, and greatest where the two are equally long.
  return static_cast<double>(std::min(covered, letters.size())) /
         static_cast<double>(std::max(covered, letters.size()) + 1);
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

}  // namespace metagraph::search
