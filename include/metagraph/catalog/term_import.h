// Creates glossary terms from the rows of a spreadsheet, in one plan.
#pragma once

#include <array>
#include <span>

#include "metagraph/catalog/glossary.h"
#include "metagraph/catalog/row_import.h"

namespace metagraph::catalog {

/// The cells of a row, trimmed. An absent one is empty.
struct TermRow {
  std::int64_t number = 0;
  std::string_view glossary;
  std::string_view name;
  std::string_view short_description;
  std::string_view long_description;
  std::string_view examples;  ///< A list.
  std::string_view abbreviation;
  std::string_view usage;
  std::string_view attributes;  ///< Pairs.
  /// For each of kTermRelations, a list of "glossary:term", or of "term" in the row's glossary.
  std::array<std::string_view, kTermRelations.size()> relations;
};

/// Creates the terms and the glossaries that they need, and then the relations, so a row may name
/// a later one. A row whose term exists or is not valid is reported, and changes nothing. A
/// relation that cannot be made is reported too, but its term stays. Throws Code::NoTermImported
/// if every row fails.
ImportReport import_terms(Session& session, std::span<const TermRow> rows, Arena& arena);

}  // namespace metagraph::catalog
