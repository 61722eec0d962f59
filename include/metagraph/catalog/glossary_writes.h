// Creating, changing and deleting glossaries, categories and terms. Each function is one plan.
//
// In all `attributes`, a key that is absent leaves its value and a null clears it.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "metagraph/catalog/document.h"
#include "metagraph/catalog/glossary.h"
#include "metagraph/catalog/mutations.h"

namespace metagraph::catalog {

// By name.

/// Everything points into the caller's arguments.
struct Definition {
  GlossaryKind kind = GlossaryKind::Glossary;
  std::string_view glossary;  ///< Of a category or a term.
  json::Value attributes;     ///< With the name.
  /// Of a category, and empty for the top level. It tells which of several namesakes is meant, and
  /// never moves one.
  std::optional<std::string_view> parent;
  /// Of a term. They replace those that it has.
  std::optional<std::vector<std::string_view>> categories;
};

/// Creates the item, or updates the one that answers to the name.
Guid define(Session& session, const Definition& definition, Arena& arena);

/// An empty `parent` is the top level.
Guid move_category(Session& session, std::string_view glossary, std::string_view name,
                   std::string_view parent, Arena& arena);

struct TermName {
  std::string_view glossary;
  std::string_view name;
};

/// `relation` is one of kTermRelations. Returns the relationship's guid.
Guid relate_terms(Session& session, const TermName& term, std::string_view relation,
                  const TermName& other, json::Value attributes, Arena& arena);
/// Returns whether they were so related.
bool unrelate_terms(Session& session, const TermName& term, std::string_view relation,
                    const TermName& other, Arena& arena);

// By guid.

/// A whole item. Everything points into the caller's JSON.
struct GlossaryInput {
  struct Link {
    Guid far;
    json::Value attributes;
  };

  json::Value attributes;
  std::optional<Guid> anchor;
  std::optional<Guid> parent;
  std::vector<Guid> children;
  /// By field: a category's terms, or a term's categories and relations. Others stay as they are.
  std::map<std::string_view, std::vector<Link>> links;
  std::vector<TagInput> tags;  ///< Only a new item takes them.
};

std::vector<Guid> create_items(Session& session, GlossaryKind kind,
                               std::span<const GlossaryInput> inputs, Omissions& omissions,
                               Arena& arena);

/// It does not touch a term's assignments, or a glossary's terms and categories.
void replace_item(Session& session, GlossaryKind kind, const Guid& guid, const GlossaryInput& input,
                  Arena& arena);

void patch_item(Session& session, GlossaryKind kind, const Guid& guid, json::Value attributes,
                Arena& arena);

void delete_item(Session& session, GlossaryKind kind, const Guid& guid, Arena& arena);

}  // namespace metagraph::catalog
