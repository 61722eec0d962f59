#include "metagraph/catalog/renaming.h"

#include <algorithm>

#include "metagraph/base/ascii.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/catalog/batches.h"
#include "metagraph/catalog/ownership.h"
#include "metagraph/catalog/records.h"
#include "metagraph/catalog/upsert.h"
#include "metagraph/catalog/versions.h"

namespace metagraph::catalog {
namespace {

using graph::Record;
using graph::VertexId;

constexpr std::size_t kEntitiesPerPlan = 10'000;

std::optional<std::string> with_prefix_replaced(std::string_view name, std::string_view from,
                                                std::string_view to) {
  if (!name.starts_with(from)) return std::nullopt;
  const std::string_view rest = name.substr(from.size());
  const auto is_separator = [](char c) {
    return c > ' ' && c <= '~' && !ascii::is_alphanumeric(c);
  };
  if (!rest.empty() && !is_separator(rest.front()) && !from.ends_with('/')) return std::nullopt;
  return cat(to, rest);
}

// The name before its "@cluster", and that, which may be a URL. An "@" between quotes does not
// count.
std::pair<std::string_view, std::string_view> split_at_cluster(std::string_view name) {
  const std::size_t at = name.substr(0, name.find("://")).find_last_of("@\"/");
  if (at == std::string_view::npos || name[at] != '@') return {name, {}};
  return {name.substr(0, at), name.substr(at)};
}

}  // namespace

std::optional<std::string> name_under(std::string_view name, std::string_view from,
                                      std::string_view to) {
  if (auto whole = with_prefix_replaced(name, from, to)) return whole;
  const auto [old_stem, old_cluster] = split_at_cluster(from);
  const auto [new_stem, new_cluster] = split_at_cluster(to);
  const auto [stem, cluster] = split_at_cluster(name);
  if (old_cluster.empty() || !with_prefix_replaced(cluster, old_cluster, {})) return std::nullopt;
  const std::optional<std::string> moved = with_prefix_replaced(stem, old_stem, new_stem);
  if (!moved) return std::nullopt;
  return cat(*moved, new_cluster, cluster.substr(old_cluster.size()));
}

std::string last_part(std::string_view qualified_name) {
  std::string part;
  bool is_quoted = false;
  char previous = '\0';
  for (const char c : split_at_cluster(qualified_name).first) {
    if (c == '"') {
      is_quoted = !is_quoted;
      if (is_quoted && previous == '"') part += c;
    } else if (!is_quoted && (c == '.' || c == '/')) {
      part.clear();
    } else {
      part += c;
    }
    previous = c;
  }
  return part;
}

Renaming::Renaming(const Editor& editor, const Record& entity, std::string_view qualified_name)
    : root_(entity.id), to_(qualified_name) {
  const types::Type& type = editor.type_of(entity);
  const auto refuse = [&](Code code, std::string_view reason, std::string hint = {}) {
    throw Error(code, cat(describe(type, entity), " cannot be renamed: ", reason), std::move(hint));
  };
  if (entity.deleted) refuse(Code::EntityNotFound, "it is deleted");
  if (type.internal) {
    refuse(Code::AttributeNotUpdatable, "its type is internal",
           "A glossary, term or category gets a new name by an update of its own.");
  }
  from_ = catalog::qualified_name(type, entity).value_or("");
  if (from_.empty()) refuse(Code::UnknownAttribute, "it has no qualified name");
  if (trimmed(to_).empty()) refuse(Code::InvalidParameters, "the new name is empty");
  if (from_ == to_) return;
  waiting_.push_back(root_);
  met_.insert(root_);
}

std::optional<EntityInput> Renaming::patch_for(Editor& editor, const Record& record) const {
  const types::Type& type = editor.type_of(record);
  const std::string_view old_name = qualified_name(type, record).value_or("");
  const std::optional<std::string> new_name = name_under(old_name, from_, to_);
  if (!new_name || type.internal) return std::nullopt;

  editor.graph().require_shown(record.id);
  Arena& arena = editor.arena();
  json::Object attributes(arena);
  attributes.add("qualifiedName", arena.copy(*new_name));
  const std::optional<std::string_view> name = name_of(type, record);
  if (name == old_name) {
    attributes.add("name", arena.copy(*new_name));
  } else if (record.id == root_ && name == last_part(from_) && !last_part(to_).empty()) {
    attributes.add("name", arena.copy(last_part(to_)));
  }
  EntityInput patch{.attributes = attributes.value()};
  make_patch_of(record, editor.types(), patch);
  return patch;
}

void Renaming::plan_some(Editor& editor) {
  Document document;
  for (std::size_t room = kEntitiesPerPlan; room > 0 && !waiting_.empty();) {
    const std::span<const VertexId> last =
        std::span(waiting_).last(std::min(room, waiting_.size()));
    std::vector<VertexId> level(last.begin(), last.end());
    waiting_.resize(waiting_.size() - level.size());
    room -= level.size();

    editor.graph().load_records(level);
    std::erase_if(level, [&](const VertexId& id) { return editor.graph().record(id).deleted; });
    for (const VertexId& id : level) {
      if (auto patch = patch_for(editor, editor.graph().record(id))) {
        document.entities.push_back(std::move(*patch));
      }
    }
    for (const std::vector<VertexId>& children : children_of(editor, level)) {
      for (const VertexId& id : children) {
        if (met_.insert(id).second) waiting_.push_back(id);
      }
    }
  }
  if (document.entities.empty()) return;
  Omissions omissions;
  plan_or_throw(editor, document, {}, omissions);
  renamed_ += std::ssize(document.entities);
}

std::int64_t rename(Session& session, const Guid& guid, std::string_view qualified_name,
                    std::optional<std::int64_t> expected_version) {
  graph::Series series;
  Renaming renaming = write_batch(session, series, [&](Editor& editor) {
    const Record& entity = editor.require(guid);
    check_version(editor, entity, expected_version);
    Renaming begun(editor, entity, qualified_name);
    begun.plan_some(editor);
    return begun;
  });
  while (!renaming.is_done()) {
    renaming = write_batch(session, series, [&](Editor& editor) {
      Renaming next = renaming;
      next.plan_some(editor);
      return next;
    });
  }
  return renaming.renamed();
}

}  // namespace metagraph::catalog
