// The option `transforms`.

#include "metagraph/base/error.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/cli/import/transforms.h"

namespace metagraph::cli::importing {
namespace {

using Parts = std::pair<std::string_view, std::string_view>;

Parts cut_at(char separator, std::string_view text) {
  const std::size_t at = text.find(separator);
  return {text.substr(0, at), at == std::string_view::npos ? "" : text.substr(at + 1)};
}

[[noreturn]] void throw_bad_step(std::string_view step, std::string_view choices) {
  throw Error(Code::InvalidParameters, cat(in_quotes(step), " is not a step here"),
              cat("Write ", choices, '.'));
}

std::string replaced(std::string_view text, std::string_view old, std::string_view replacement) {
  std::string changed;
  for (std::size_t at = 0; (at = text.find(old)) != std::string_view::npos;) {
    changed += cat(text.substr(0, at), replacement);
    text.remove_prefix(at + old.size());
    if (changed.size() > kLargestDocument) {
      throw Error(Code::LimitExceeded,
                  cat("replacing ", in_quotes(old), " makes a value too long"));
    }
  }
  return changed += text;
}

Edit attribute_step(std::string_view attribute, std::string_view step) {
  std::function<std::string(std::string_view)> change;
  const auto [verb, rest] = cut_at('~', step);
  const Parts texts = cut_at('~', rest);
  if (step == "lowercase") {
    change = lower_case;
  } else if (step == "uppercase") {
    change = upper_case;
  } else if (verb == "replace" && !texts.first.empty()) {
    change = [texts](std::string_view text) { return replaced(text, texts.first, texts.second); };
  } else {
    throw_bad_step(step, "lowercase, uppercase or replace~old~new");
  }
  return [attribute, change](Draft& entity) {
    const json::Value value = entity.get(attribute);
    if (value.is_string()) entity.set_text(attribute, change(value.text()));
  };
}

void add_value(Draft& entity, std::string_view attribute, std::string_view text) {
  constexpr std::string_view kListMark = "list:";
  const bool makes_list = text.starts_with(kListMark);
  const json::Value value = json::Value::string(text.substr(makes_list ? kListMark.size() : 0));
  json::Array list(entity.arena());
  for (const json::Value element : entity.get(attribute).elements()) list.add(element);
  entity.set(attribute,
             makes_list || entity.get(attribute).is_array() ? list.add(value).value() : value);
}

void clear_values(Draft& entity, std::string_view attributes) {
  while (!attributes.empty()) {
    const auto [first, others] = cut_at(',', attributes);
    entity.clear(trimmed(first));
    attributes = others;
  }
}

Edit entity_step(std::string_view step, const Surroundings& surroundings, Transforms& transforms) {
  const Parts parts = cut_at('~', step);
  const std::string_view verb = parts.first;
  const std::string_view rest = parts.second;
  if (step == "setDeleted") return &Draft::mark_deleted;
  if (verb == "clearAttrValue" && !rest.empty()) {
    return [rest](Draft& entity) { clear_values(entity, rest); };
  }
  if (verb == "removeClassification" && !rest.empty()) {
    return [rest](Draft& entity) { entity.remove_tag(rest); };
  }
  if (const Parts pair = cut_at('=', rest);
      verb == "add" && !pair.first.empty() && !pair.second.empty()) {
    return [pair](Draft& entity) { add_value(entity, pair.first, pair.second); };
  }
  if (const Parts tag = cut_at('~', rest); verb == "addClassification" && !tag.first.empty() &&
                                           (tag.second.empty() || tag.second == "topLevel")) {
    transforms.tags.emplace(tag.first);
    return [tag, &surroundings](Draft& entity) {
      if (tag.second.empty() || surroundings.is_top_level(entity)) entity.add_tag(tag.first);
    };
  }
  throw_bad_step(step,
                 "add~attribute=value, clearAttrValue~a,b, setDeleted, "
                 "addClassification~Tag[~topLevel] or removeClassification~Tag");
}

void require_shape(json::Value value, bool is_right) {
  if (is_right) return;
  throw Error(Code::InvalidParameters, cat(json::excerpt(value), " has the wrong shape"),
              R"(Write {"type": {"attribute": ["step"]}}.)");
}

}  // namespace

void add_steps(json::Value option, const Surroundings& surroundings, Transforms& transforms) {
  require_shape(option, option.is_object() || option.is_null());
  // The steps for whole entities come first, since they may add a value that others change.
  for (const bool is_whole : {true, false}) {
    for (const json::Member& type : option.members()) {
      surroundings.require_type(type.key);
      require_shape(type.value, type.value.is_object());
      for (const auto& [attribute, steps] : type.value.members()) {
        require_shape(steps, steps.is_array());
        if ((attribute == "*") != is_whole) continue;
        for (const json::Value step : steps.elements()) {
          require_shape(step, step.is_string());
          const Edit edit = is_whole ? entity_step(step.text(), surroundings, transforms)
                                     : attribute_step(attribute, step.text());
          transforms.edits.emplace_back([edit, name = type.key, &surroundings](Draft& entity) {
            if (surroundings.is_a(entity, name)) edit(entity);
          });
        }
      }
    }
  }
}

}  // namespace metagraph::cli::importing
