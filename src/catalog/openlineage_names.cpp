#include "metagraph/catalog/openlineage_names.h"

#include <algorithm>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"

namespace metagraph::catalog::openlineage {
namespace {

constexpr std::size_t kLongestChain = 16;
constexpr std::ptrdiff_t kMostEndings = 64;

// Returns the names that facts have moved to.
Names settle(Note& note, const Synonyms& synonyms, Notebook& notebook) {
  if (synonyms.endings.empty()) return {};
  struct Move {
    std::string_view name;
    Note::Key key;
    Fact fact;
  };
  std::vector<Move> moves;
  std::erase_if(note.facts, [&](const auto& each) {
    checkpoint();
    const auto& [key, fact] = each;
    const auto ending = synonyms.endings.lower_bound(fact.when.at);
    if (key.first >= Topic::Ending || ending == synonyms.endings.end()) return false;
    const Fact moved{{ending->first + 1, fact.when.origin}, fact.value};
    if (!ending->second.empty()) {
      moves.push_back({ending->second, key, moved});
    } else if (key.first == Topic::Entity) {
      moves.push_back({synonyms.names[0], key, moved});  // For a namesake to inherit from.
    }
    return true;
  });
  Names reached;
  for (const auto& [name, key, fact] : moves) {
    notebook.note(Subject::Dataset, name).offer(key.first, key.second, fact);
    reached.insert(name);
  }
  return reached;
}

// A drop may be reported after a later rename has brought its dataset's facts here.
void forget_dropped(Note& note) {
  std::map<Tick, Tick> drops;  // By the time of the rename.
  for (const auto& [key, drop] : note.about(Topic::Dropped)) drops[drop.when.at] = drop.when.origin;
  if (drops.empty()) return;
  note.forget(Topic::Dropped);
  std::erase_if(note.facts, [&](const auto& each) {
    const auto& [key, fact] = each;
    const auto drop = drops.find(fact.when.at);
    return key.first < Topic::Entity && drop != drops.end() && fact.when.origin < drop->second;
  });
}

void forget_oldest_endings(Note& note) {
  const auto endings = note.about(Topic::Ending);
  const std::ptrdiff_t excess = std::ranges::distance(endings) - kMostEndings;
  if (excess > 0) note.facts.erase(endings.begin(), std::next(endings.begin(), excess));
}

}  // namespace

std::string_view main_name(std::string_view name, Notebook& notebook) {
  std::vector<std::string_view> chain{name};
  while (const Fact* next = notebook.note(Subject::Dataset, chain.back()).find(Topic::SymlinkOf)) {
    const auto circle = std::ranges::find(chain, next->value);
    if (circle != chain.end()) return *std::min_element(circle, chain.end());
    if (chain.size() > kLongestChain) {
      throw Error(Code::LimitExceeded, cat("more than ", kLongestChain,
                                           " symlinks in a row lead from ", in_quotes(name)));
    }
    chain.push_back(next->value);
  }
  return chain.back();
}

Synonyms Synonyms::of(std::string_view main_name, Notebook& notebook) {
  Synonyms synonyms{{main_name}};
  for (std::size_t i = 0; i < synonyms.names.size(); ++i) {
    const std::string_view name = synonyms.names[i];
    const Note& note = notebook.note(Subject::Dataset, name);
    for (const auto& [key, fact] : note.about(Topic::Symlink)) {
      checkpoint();
      const Fact* owner = notebook.note(Subject::Dataset, key.second).find(Topic::SymlinkOf);
      if (owner != nullptr && owner->value == name && key.second != main_name &&
          openlineage::main_name(key.second, notebook) == main_name) {
        synonyms.names.push_back(key.second);
      }
    }
    for (const auto& [key, fact] : note.about(Topic::Ending)) {
      std::string_view& next = synonyms.endings[fact.when.at];
      next = std::max(next, fact.value);
    }
  }
  std::sort(synonyms.names.begin() + 1, synonyms.names.end());
  return synonyms;
}

// Each move takes a fact past an ending, so this ends.
Names settle_endings(const Names& names, Notebook& notebook) {
  Names open;
  for (const std::string_view name : names) open.insert(main_name(name, notebook));
  Names settled;
  while (!open.empty()) {
    checkpoint();
    const Synonyms synonyms = Synonyms::of(open.extract(open.begin()).value(), notebook);
    settled.insert(synonyms.names[0]);
    for (const std::string_view name : synonyms.names) {
      Note& note = notebook.note(Subject::Dataset, name);
      for (const std::string_view next : settle(note, synonyms, notebook)) {
        open.insert(main_name(next, notebook));
      }
      forget_dropped(note);
    }
  }
  for (const std::string_view name : names) {
    forget_oldest_endings(notebook.note(Subject::Dataset, name));
  }
  return settled;
}

}  // namespace metagraph::catalog::openlineage
