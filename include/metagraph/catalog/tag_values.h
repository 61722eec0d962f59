// Checks a tag as a caller sends it, and puts it on an entity.
#pragma once

#include "metagraph/catalog/document.h"
#include "metagraph/catalog/editor.h"
#include "metagraph/catalog/mutations.h"

namespace metagraph::catalog {

/// Throws Code::UnknownClassification, with the nearest name as a hint.
const types::Type& tag_type(const types::Registry& types, std::string_view name);

/// The tagging that the entity itself has of a type, if any.
std::optional<graph::Tagging> direct_tagging(Editor& editor, const graph::TagId& id);
/// The same for the value of its cell, which is empty if there is none. A purged source's tagging
/// stays for its copies, but is no tag of an entity.
std::optional<graph::Tagging> own_tagging(const graph::TagId& id, Bytes value);

enum class TagMode : std::uint8_t {
  Whole,    ///< Attributes merge, but the mandatory ones must be sent.
  Partial,  ///< Those that are stored need not be.
  Import,   ///< Everything is replaced, nothing is mandatory, and it propagates only if it says so.
};

/// Adds or changes the entity's tag, and returns whether that made a difference. What `input` omits
/// stays. Its errors name the tag, but not the entity. With `skipped`, references that find nothing
/// are counted there and left out.
bool put_tag(Editor& editor, const graph::Record& entity, const TagInput& input, TagMode mode,
             Omissions& omissions, std::int64_t* skipped = nullptr);

/// Whether `input` is a copy from another entity, as a client sends it back after reading.
bool is_foreign(const TagInput& input, const graph::Record& entity,
                std::string_view sent_guid = {});

}  // namespace metagraph::catalog
