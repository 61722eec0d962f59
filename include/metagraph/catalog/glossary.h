// Finds glossaries, categories and terms, and follows the links between them.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "metagraph/catalog/entity_reader.h"
#include "metagraph/catalog/session.h"
#include "metagraph/graph/workspace.h"

namespace metagraph::catalog {

/// An "item" is an entity of one of these kinds.
enum class GlossaryKind : std::uint8_t { Glossary, Category, Term };

/// "glossary", "category" or "term".
std::string_view noun_of(GlossaryKind kind);
/// The reverse. Throws Code::InvalidParameters.
GlossaryKind glossary_kind(std::string_view noun);
/// nullptr if the tenant lacks the glossary model.
const types::Type* find_type(const types::Registry& types, GlossaryKind kind);

/// None for a type that is not an item's.
std::optional<GlossaryKind> kind_of(const types::Registry& types, const types::Type& type);

/// The attributes that hold links.
namespace field {
constexpr std::string_view kAnchor = "anchor";
constexpr std::string_view kTerms = "terms";
constexpr std::string_view kCategories = "categories";
constexpr std::string_view kParent = "parentCategory";
constexpr std::string_view kChildren = "childrenCategories";
constexpr std::string_view kAssigned = "assignedEntities";
constexpr std::string_view kMeanings = "meanings";
}  // namespace field

/// Those that lead from a term to other terms.
constexpr std::array<std::string_view, 13> kTermRelations{
    "antonyms",         "classifies",       "isA",           "preferredTerms", "preferredToTerms",
    "replacedBy",       "replacementTerms", "seeAlso",       "synonyms",       "translatedTerms",
    "translationTerms", "validValues",      "validValuesFor"};

/// Where a category or a term is. A glossary has neither, and only a category has a parent.
struct GlossaryPlace {
  const graph::Record* glossary = nullptr;
  const graph::Record* parent = nullptr;

  bool operator==(const GlossaryPlace&) const = default;
};

/// It reads through a workspace, so it shows a plan's changes and its records live as long.
///
/// Renaming leaves the qualified name alone, so an item answers both to the name that its
/// qualified name starts with and, failing that, to its present one.
class GlossaryGraph {
 public:
  /// Throws Code::TypeNotFound if the tenant lacks the glossary model.
  GlossaryGraph(Session& session, graph::Workspace& graph);

  const types::Type& type(GlossaryKind kind) const;
  const types::Type& type_of(const graph::Record& record) const { return types_.at(record.type); }
  /// `item` must be one.
  GlossaryKind kind(const graph::Record& item) const;
  std::string_view name(const graph::Record& item) const;
  std::string_view qualified_name(const graph::Record& item) const;
  /// For messages: `term "Revenue@Finance"`.
  std::string describe(const graph::Record& item) const;

  /// Throws Code::EntityNotFound or Code::WrongGlossaryKind.
  const graph::Record& require(GlossaryKind kind, const Guid& guid);

  /// The qualified name that an item called `name` gets at `place`.
  std::string qualify(const GlossaryPlace& place, std::string_view name) const;
  /// These three give nullptr if there is none, and throw Code::Ambiguous if there are several.
  const graph::Record* find_qualified(GlossaryKind kind, std::string_view qualified_name);
  const graph::Record* find_at(GlossaryKind kind, const GlossaryPlace& place,
                               std::string_view name);
  /// At any depth. A category may also be named by its path, as in "child.parent".
  const graph::Record* find_in(GlossaryKind kind, const graph::Record* glossary,
                               std::string_view name);
  /// Like find_in(), but throws Code::UniqueValueNotFound, with the nearest name as a hint.
  const graph::Record& require_in(GlossaryKind kind, const graph::Record* glossary,
                                  std::string_view name);
  const graph::Record& require_glossary(std::string_view name) {
    return require_in(GlossaryKind::Glossary, nullptr, name);
  }
  const graph::Record& require_named(GlossaryKind kind, std::string_view glossary,
                                     std::string_view name) {
    return require_in(kind, &require_glossary(glossary), name);
  }

  /// In order of their names.
  std::vector<const graph::Record*> glossaries();

  /// Fetches in two batches what linked() needs for these fields.
  void load(std::span<const graph::Record* const> holders,
            std::span<const std::string_view> fields);
  /// The active links, in order of the far ends' names. None if the type lacks the field.
  std::vector<Related> linked(const graph::Record& holder, std::string_view field);
  /// The far end of a field that holds one; nullptr if it is empty.
  const graph::Record* single(const graph::Record& holder, std::string_view field);
  GlossaryPlace place_of(const graph::Record& item);

  /// How a field is stored. Throws Code::TypeNotFound if the model is incomplete.
  const types::Attribute& link_attribute(const graph::Record& holder, std::string_view field) const;

 private:
  std::vector<const graph::Record*> called(GlossaryKind kind, std::string_view name);
  const graph::Record* only(std::span<const graph::Record* const> found, std::string_view name);

  Session& session_;
  const types::Registry& types_;
  graph::Workspace& graph_;
};

/// Visits all the items of a kind with those fields loaded, a batch at a time.
void scan_glossary(Session& session, GlossaryKind kind, std::span<const std::string_view> fields,
                   const std::function<void(GlossaryGraph&, const graph::Record&)>& visit);

}  // namespace metagraph::catalog
