// The lists of a types document.
#pragma once

#include <array>
#include <string_view>

#include "metagraph/types/definition.h"

namespace metagraph::types {

struct DefinitionList {
  std::string_view key;
  Category category;
};

constexpr std::array<DefinitionList, 6> kDefinitionLists{{
    {"enumDefs", Category::Enum},
    {"structDefs", Category::Struct},
    {"classificationDefs", Category::Classification},
    {"entityDefs", Category::Entity},
    {"relationshipDefs", Category::Relationship},
    {"businessMetadataDefs", Category::BusinessMetadata},
}};

constexpr std::string_view kDefinitionListsHint =
    "List definitions under enumDefs, structDefs, classificationDefs, entityDefs, "
    "relationshipDefs or businessMetadataDefs, or give one definition with its category.";

constexpr std::array<std::string_view, 2> kEndKeys{"endDef1", "endDef2"};

}  // namespace metagraph::types
