#include "metagraph/formats/hook_input.h"

#include "metagraph/base/error.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/formats/entity_input.h"
#include "metagraph/formats/json_fields.h"
#include "metagraph/formats/v1_entities.h"

namespace metagraph::formats {
namespace {

using catalog::HookMessage;
using Kind = HookMessage::Kind;

constexpr std::size_t kLongestUser = 256;

bool is_beyond_version_one(std::string_view version) {
  if (version.empty() || version.starts_with('0')) return false;
  return !version.starts_with('1') || (version.size() > 1 && version[1] != '.') ||
         version.find_first_not_of("0.", 1) != std::string_view::npos;
}

json::Value open_envelope(json::Value envelope, HookMessage& message) {
  const std::string_view version = text_in(object_in(envelope, "version"), "version");
  if (is_beyond_version_one(version)) {
    throw Error(Code::InvalidParameters,
                cat("the envelope's version is ", in_quotes(version), ", which is above 1.0.0"));
  }
  if (envelope["message"].is_string()) {
    throw Error(Code::InvalidParameters, "the message is compressed or split",
                "The Kafka bridge and the gateway's route for hooks unpack such messages.");
  }
  message.sent_at = integer_in(envelope, "msgCreationTime");
  message.is_spooled = boolean_in(envelope, "spooled").value_or(false);
  return object_in(envelope, "message");
}

json::Value required(json::Value body, std::string_view field) {
  if (!body[field].is_null()) return body[field];
  throw Error(Code::InvalidParameters,
              cat("a message of type ", body["type"].text(), " needs ", in_quotes(field)));
}

// As in Atlas, whatever guid it has.
types::ObjectId by_name(json::Value id) {
  if (text_in(id, "typeName").empty() || object_in(id, "uniqueAttributes").members().empty()) {
    throw Error(Code::InvalidObjectId,
                cat(json::excerpt(id), R"( lacks "typeName" or "uniqueAttributes")"));
  }
  return {{}, id["typeName"].text(), id["uniqueAttributes"]};
}

types::ObjectId by_guid_or_name(json::Value id) {
  const std::string_view guid = text_in(id, "guid");
  return guid.empty() || types::is_temporary(guid) ? by_name(id) : types::ObjectId{guid};
}

types::ObjectId by_one_attribute(json::Value body, Arena& arena) {
  const std::string_view attribute = required(body, "attribute").text();
  return {{},
          required(body, "typeName").text(),
          json::Object(arena).add(attribute, required(body, "attributeValue")).value()};
}

void read_body(json::Value body, HookMessage& message, Arena& arena) {
  const std::string_view type = message.type;
  if (type == "ENTITY_CREATE_V2" || type == "ENTITY_FULL_UPDATE_V2") {
    message.kind = Kind::Write;
    message.document = read_document(required(body, "entities"));
  } else if (type == "ENTITY_PARTIAL_UPDATE_V2") {
    message.kind = Kind::Patch;
    message.targets = {by_guid_or_name(required(body, "entityId"))};
    message.document = read_patch(required(body, "entity"));
  } else if (type == "ENTITY_DELETE_V2") {
    message.kind = Kind::Delete;
    required(body, "entities");
    for (const json::Value id : array_in(body, "entities").elements()) {
      checkpoint();
      message.targets.push_back(by_name(id));
    }
  } else if (type == "ENTITY_CREATE" || type == "ENTITY_FULL_UPDATE") {
    message.kind = Kind::Write;
    required(body, "entities");
    message.document = read_document(from_v1(array_in(body, "entities").elements(), arena));
  } else if (type == "ENTITY_PARTIAL_UPDATE") {
    message.kind = Kind::Patch;
    message.targets = {by_one_attribute(body, arena)};
    message.document = read_document(from_v1(std::array{required(body, "entity")}, arena));
  } else if (type == "ENTITY_DELETE") {
    message.kind = Kind::Delete;
    message.targets = {by_one_attribute(body, arena)};
  } else if (type == "IMPORT_ENTITY") {
    message.kind = Kind::Import;
    message.document = read_document(required(body, "entity"));
  } else if (type == "IMPORT_TYPES_DEF") {
    message.kind = Kind::ImportTypes;
    message.types = required(body, "typesDef");
  } else if (type != "TYPE_CREATE" && type != "TYPE_UPDATE") {
    throw Error(Code::InvalidParameters, cat(in_quotes(type), " is not a type of hook message"));
  }
}

}  // namespace

HookMessage read_hook_message(json::Value record, Arena& arena) {
  HookMessage message;
  const json::Value body = record["version"].is_null() ? record : open_envelope(record, message);
  message.type = text_in(body, "type");
  if (message.type.empty()) {
    throw Error(Code::InvalidParameters, cat(json::excerpt(record), " is not a hook message"),
                record.is_array() ? "Apply each of jsonb_array_elements()."
                                  : R"(Write {"type": "ENTITY_CREATE_V2", "entities": {...}}.)");
  }
  message.user = text_in(body, "user");
  if (message.user.empty()) message.user = "UNKNOWN";
  if (message.user.size() > kLongestUser) {
    throw Error(Code::LimitExceeded, cat("the user's name is over ", kLongestUser, " bytes"));
  }
  read_body(body, message, arena);
  return message;
}

}  // namespace metagraph::formats
