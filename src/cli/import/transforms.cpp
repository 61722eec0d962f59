#include "metagraph/cli/import/transforms.h"

#include "metagraph/base/error.h"
#include "metagraph/base/json_text.h"

namespace metagraph::cli::importing {
namespace {

// It follows the shapes that upsert() takes.
class Rewriter {
 public:
  Rewriter(const Transforms& transforms, Arena& arena) : transforms_(transforms), arena_(arena) {}

  json::Value document(json::Value sent) const {
    if (sent.is_array()) return entities(sent);
    if (!sent.is_object()) return sent;
    json::Object written(arena_);
    for (const auto& [key, value] : entity(sent).members()) {
      written.add(key, key == "entity"                                  ? entity(value)
                       : key == "entities" || key == "referredEntities" ? entities(value)
                                                                        : value);
    }
    return written.value();
  }

 private:
  json::Value entity(json::Value sent) const {
    const json::Value attributes = sent["attributes"];
    if (!sent["typeName"].is_string() || !(attributes.is_object() || attributes.is_null()))
      return sent;
    Draft draft(sent, arena_);
    for (const Edit& edit : transforms_.edits) edit(draft);
    return draft.value();
  }

  json::Value entities(json::Value sent) const {
    json::Array list(arena_);
    json::Object by_guid(arena_);
    for (const json::Value each : sent.elements()) list.add(entity(each));
    for (const auto& [guid, each] : sent.members()) by_guid.add(guid, entity(each));
    return sent.is_array() ? list.value() : sent.is_object() ? by_guid.value() : sent;
  }

  const Transforms& transforms_;
  Arena& arena_;
};

}  // namespace

void transform(Document& document, const Transforms& transforms) {
  Arena arena;
  json::Value sent;
  try {
    sent = parse_document(document, arena);
  } catch (const Error& error) {
    // The server might take one that is merely large, and so store it unchanged.
    if (error.code() != Code::BadRequest) throw;
    return;
  }
  document.text = json::dump_in_order(Rewriter(transforms, arena).document(sent));
}

}  // namespace metagraph::cli::importing
