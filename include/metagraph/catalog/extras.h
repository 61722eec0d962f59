// What an entity has beside its type's attributes: labels, custom and business attributes.
#pragma once

#include <string>
#include <vector>

#include "metagraph/catalog/document.h"
#include "metagraph/catalog/session.h"
#include "metagraph/types/value_encoder.h"

namespace metagraph::catalog {

enum class ExtrasMode : std::uint8_t {
  Create,  ///< A shell keeps the labels and business attributes that it was given.
  Update,  ///< Only custom attributes are taken from the entity.
  Import,  ///< Everything is replaced, and values need not meet the limits that Atlas's may break.
};

enum class ExtrasEdit : std::uint8_t { Replace, Add, Remove };

/// Each function returns Record::extras after an edit of `stored`, and throws if a value is not
/// valid. What is equivalent to the stored value keeps its bytes.
class ExtrasEncoder {
 public:
  ExtrasEncoder(Session& session, const types::Type& entity_type, types::IgnoredAttributes& ignored)
      : session_(session), entity_type_(entity_type), ignored_(ignored) {}

  std::string with_entity(Bytes stored, const EntityInput& entity, ExtrasMode mode);
  /// `sent` is an array.
  static std::string with_labels(Bytes stored, json::Value sent, ExtrasEdit edit);
  /// `sent` is an object, and replaces them all.
  std::string with_custom_attributes(Bytes stored, json::Value sent) const;
  /// `sent` is {metadata: {attribute: value}}. To Remove, the values do not matter, and a metadata
  /// type without attributes stands for all of them.
  std::string with_business_attributes(Bytes stored, json::Value sent, ExtrasEdit edit);
  /// Throws if `sent` is no valid value of this business attribute, whatever the others hold.
  void check_business_value(const types::Attribute& attribute, json::Value sent);

 private:
  std::string merged_fields(const types::Type& metadata, json::Value sent, Bytes stored,
                            ExtrasEdit edit);
  std::string remaining_fields(const types::Type& metadata, json::Value sent, Bytes stored);
  void check_strings(const types::Attribute& attribute, Bytes value);

  Session& session_;
  const types::Type& entity_type_;
  types::IgnoredAttributes& ignored_;
  bool is_import_ = false;
};

/// In the order of their bytes.
std::vector<std::string_view> labels_in(Bytes extras);

/// `stored` with `former` added to the guids that the entity has had.
std::string with_former_guid(Bytes stored, const Guid& former);

}  // namespace metagraph::catalog
