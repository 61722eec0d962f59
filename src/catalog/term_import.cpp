#include "metagraph/catalog/term_import.h"

#include <unordered_map>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/glossary_editor.h"
#include "metagraph/catalog/glossary_writes.h"
#include "metagraph/catalog/lookup.h"

namespace metagraph::catalog {
namespace {

using graph::Record;

constexpr std::size_t kMostProblemsShown = 5;

TermName referred_term(std::string_view reference, std::string_view own_glossary) {
  // The row's own glossary may have a colon in its name.
  const std::size_t colon =
      reference.find(':', reference.starts_with(own_glossary) ? own_glossary.size() : 0);
  if (colon == std::string_view::npos) return {own_glossary, reference};
  return {trimmed(reference.substr(0, colon)), trimmed(reference.substr(colon + 1))};
}

json::Value attributes_of(const TermRow& row, Arena& arena) {
  json::Object attributes(arena);
  const auto add_text = [&](std::string_view key, std::string_view text) {
    if (!text.empty()) attributes.add(key, text);
  };
  add_text("name", row.name);
  add_text("shortDescription", row.short_description);
  add_text("longDescription", row.long_description);
  add_text("abbreviation", row.abbreviation);
  add_text("usage", row.usage);
  if (!row.examples.empty()) attributes.add("examples", list_in(row.examples, arena));
  try {
    if (!row.attributes.empty()) {
      attributes.add("additionalAttributes", pairs_in(row.attributes, arena));
    }
  } catch (const Error& error) {
    throw error.within("additionalAttributes");
  }
  return attributes.value();
}

class TermImport {
 public:
  explicit TermImport(Editor& editor)
      : graph_(editor.graph()),
        arena_(editor.arena()),
        items_(editor),
        glossaries_(&arena_),
        terms_(&arena_) {}

  ImportReport plan(std::span<const TermRow> rows) {
    load_qualified_names(rows);
    std::vector<std::pair<const TermRow*, const Record*>> created;
    for (const TermRow& row : rows) {
      checkpoint();
      try {
        const Record& term = create_term(row);
        created.emplace_back(&row, &term);
        report_.imported.push_back({row.number, row.glossary, row.name, header_of(term)});
      } catch (const Error& error) {
        fail(row, remarks_on(error));
      }
    }
    if (created.empty()) throw_nothing_imported();
    for (const auto& [row, term] : created) relate(*row, *term);
    report_.sort();
    return std::move(report_);
  }

 private:
  using ByName = std::pmr::unordered_map<std::string_view, const Record*>;

  const Record* find_glossary(std::string_view name) {
    if (const auto known = glossaries_.find(name); known != glossaries_.end()) return known->second;
    return glossaries_[name] = items_.find_in(GlossaryKind::Glossary, nullptr, name);
  }

  const Record* find_term(const TermName& term) {
    const Record* glossary = find_glossary(term.glossary);
    if (glossary == nullptr) return nullptr;
    if (const Record* found =
            items_.find_qualified(GlossaryKind::Term, items_.qualify({glossary}, term.name))) {
      return found;
    }
    // It may have been renamed. Reading the glossary once is cheaper than a search for each row.
    const auto [entry, is_new] = terms_.try_emplace(glossary);
    ByName& by_name = entry->second;
    if (is_new) {
      for (const Related& each : items_.linked(*glossary, field::kTerms)) {
        by_name.emplace(items_.name(*each.far), each.far);
      }
    }
    const auto found = by_name.find(term.name);
    return found == by_name.end() ? nullptr : found->second;
  }

  void load_qualified_names(std::span<const TermRow> rows) {
    const types::Type& type = items_.type(GlossaryKind::Term);
    std::pmr::vector<UniqueName> names(&arena_);
    const auto add = [&](const TermName& term) {
      checkpoint();
      try {
        const Record* glossary = find_glossary(term.glossary);
        const std::string qualified = cat(
            term.name, '@', glossary != nullptr ? items_.qualified_name(*glossary) : term.glossary);
        const json::Value unique = json::Object(arena_, 1).add("qualifiedName", qualified).value();
        names.push_back({&type, unique_values(type, unique, arena_)});
      } catch (const Error& error) {
        if (ends_the_call(error)) throw;  // Any other comes again when its row is planned.
      }
    };
    for (const TermRow& row : rows) {
      add({row.glossary, row.name});
      for (const std::string_view cell : row.relations) {
        for (const std::string_view item : items_in(cell)) add(referred_term(item, row.glossary));
      }
    }
    load_unique_names(graph_, names);
  }

  // All checks come first, so that a bad row leaves no glossary behind.
  const Record& create_term(const TermRow& row) {
    const Record* glossary = find_glossary(row.glossary);
    if (glossary == nullptr) items_.check_name(GlossaryKind::Glossary, row.glossary);
    items_.check_name(GlossaryKind::Term, row.name);
    items_.check_is_free(find_term({row.glossary, row.name}), nullptr);
    const json::Value attributes = attributes_of(row, arena_);
    if (glossary == nullptr) {
      glossary = glossaries_[row.glossary] = &items_.create_unchecked(
          GlossaryKind::Glossary, {}, json::Object(arena_).add("name", row.glossary).value());
    }
    return items_.create_unchecked(GlossaryKind::Term, {glossary}, attributes);
  }

  void relate(const TermRow& row, const Record& term) {
    std::string remarks;
    std::size_t problems = 0;
    for (std::size_t i = 0; i < kTermRelations.size(); ++i) {
      for (const std::string_view item : items_in(row.relations[i])) {
        checkpoint();
        try {
          link(term, kTermRelations[i], referred_term(item, row.glossary));
        } catch (const Error& error) {
          const std::string problem = remarks_on(error);
          if (++problems <= kMostProblemsShown) remarks += cat(problems > 1 ? "\n" : "", problem);
        }
      }
    }
    if (problems > kMostProblemsShown) {
      remarks += cat("\nand ", problems - kMostProblemsShown, " more");
    }
    if (problems > 0) fail(row, remarks);
  }

  void link(const Record& term, std::string_view relation, const TermName& other) {
    if (const Record* far = find_term(other)) {
      items_.link(term, relation, {far});
      return;
    }
    throw Error(Code::UniqueValueNotFound,
                find_glossary(other.glossary) == nullptr
                    ? cat(relation, ": there is no glossary ", in_quotes(other.glossary))
                    : cat(relation, ": glossary ", in_quotes(other.glossary), " has no term ",
                          in_quotes(other.name)));
  }

  std::string_view header_of(const Record& term) {
    return arena_.copy(json::dump(json::Object(arena_, 2)
                                      .add("termGuid", json::guid(term.guid, arena_))
                                      .add("qualifiedName", items_.qualified_name(term))
                                      .value()));
  }

  void fail(const TermRow& row, std::string_view remarks) {
    report_.failed.push_back({row.number, row.glossary, row.name, arena_.copy(remarks)});
  }

  [[noreturn]] void throw_nothing_imported() const {
    std::string message = "no term was imported";
    for (std::size_t i = 0; i < std::min(report_.failed.size(), kMostProblemsShown); ++i) {
      message += cat("; row ", report_.failed[i].row, ": ", report_.failed[i].remarks);
    }
    if (report_.failed.size() > kMostProblemsShown) {
      message += cat("; and ", report_.failed.size() - kMostProblemsShown, " more");
    }
    throw Error(Code::NoTermImported, message);
  }

  graph::Workspace& graph_;
  Arena& arena_;
  GlossaryEditor items_;
  ByName glossaries_;  // nullptr for a name that none has.
  std::pmr::unordered_map<const Record*, ByName> terms_;
  ImportReport report_;
};

}  // namespace

ImportReport import_terms(Session& session, std::span<const TermRow> rows, Arena& arena) {
  return write(session, arena, [&](Editor& editor) { return TermImport(editor).plan(rows); });
}

}  // namespace metagraph::catalog
