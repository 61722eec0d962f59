// What a record says about its entity.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "metagraph/graph/elements.h"
#include "metagraph/types/type.h"

namespace metagraph::catalog {

/// The labels of lineage. Both kinds of edge run from the process to the dataset.
constexpr std::string_view kInputsLabel = "__Process.inputs";
constexpr std::string_view kOutputsLabel = "__Process.outputs";

/// The relationship type by which an entity has a glossary term.
constexpr std::string_view kTermAssignment = "AtlasGlossarySemanticAssignment";

/// The value of a string attribute; none if it is not set or not a string.
std::optional<std::string_view> text_of(const types::Attribute* attribute,
                                        const graph::Record& record);

std::optional<std::string_view> qualified_name(const types::Type& type,
                                               const graph::Record& record);
std::optional<std::string_view> name_of(const types::Type& type, const graph::Record& record);

/// The first that is set of the type's display attributes.
std::optional<std::string_view> display_text(const types::Type& type, const graph::Record& record);

/// The entities that a soft reference, or an array or map of them, names.
std::vector<Guid> soft_targets(const types::Attribute& attribute, const graph::Record& record);

using BusinessValues = std::vector<std::pair<const types::Attribute*, Bytes>>;

/// Visits the name and the values of each business metadata type that the entity has values of.
void for_each_business_metadata(
    const types::Type& type, const graph::Record& record,
    const std::function<void(std::string_view, const BusinessValues&)>& visit);

/// For messages: its type, and its qualified name or else its guid.
std::string describe(const types::Type& type, const graph::Record& record);

/// Throws Code::EntityNotFound.
[[noreturn]] void throw_no_entity(const Guid& guid);

}  // namespace metagraph::catalog
