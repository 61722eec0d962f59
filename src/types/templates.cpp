#include "templates.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/types/limits.h"
#include "metagraph/types/options.h"

namespace metagraph::types {
namespace {

// Braces that enclose no name are text.
std::vector<std::string> split(std::string_view text) {
  std::vector<std::string> parts;
  std::size_t done = 0;
  std::size_t open = std::string_view::npos;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '{') open = at;
    if (text[at] != '}' || open == std::string_view::npos) continue;
    checkpoint();
    if (at > open + 1) {
      parts.emplace_back(text.substr(done, open - done));
      parts.emplace_back(text.substr(open + 1, at - open - 1));
      done = at + 1;
    }
    open = std::string_view::npos;
  }
  parts.emplace_back(text.substr(done));
  return parts;
}

void warn_of_ignored(Place place, std::string_view reason, Reporter& report) {
  report.warning(place, cat("has a template that is ignored because ", reason));
}

bool has_text(const Attribute* attribute) {
  return attribute != nullptr &&
         (attribute->type->is_primitive() || attribute->type->kind == Kind::Enum);
}

std::optional<Template> parse_template(const Type& type, std::string_view name,
                                       std::string_view text, Reporter& report) {
  const Place place{type.def, name};
  const Attribute* attribute = type.attribute(name);
  if (attribute == nullptr || attribute->type->kind != Kind::String) {
    warn_of_ignored(place, "the type has no string attribute of that name", report);
    return std::nullopt;
  }
  Template parsed{attribute, split(text)};
  for (std::size_t i = 1; i < parsed.parts.size(); i += 2) {
    if (has_text(type.attribute(parsed.parts[i]))) continue;
    warn_of_ignored(
        place, cat(in_quotes(parsed.parts[i]), " is not a primitive or enum attribute of the type"),
        report);
    return std::nullopt;
  }
  return parsed;
}

struct Node {
  std::vector<std::size_t> users;
  std::size_t awaited = 0;  // Inputs that are templates not yet ordered.
  std::size_t inputs = 0;   // With those of the templates that it uses.
};

std::vector<Node> dependencies_of(const std::vector<Template>& templates) {
  std::unordered_map<std::string_view, std::size_t> by_name;
  for (std::size_t i = 0; i < templates.size(); ++i) by_name[templates[i].attribute->name()] = i;
  std::vector<Node> nodes(templates.size());
  for (std::size_t user = 0; user < templates.size(); ++user) {
    const std::vector<std::string>& parts = templates[user].parts;
    nodes[user].inputs = parts.size() / 2;
    for (std::size_t i = 1; i < parts.size(); i += 2) {
      checkpoint();
      if (const auto used = by_name.find(parts[i]); used != by_name.end()) {
        nodes[used->second].users.push_back(user);
        ++nodes[user].awaited;
      }
    }
  }
  return nodes;
}

std::vector<Template> in_order_of_use(const Type& type, const std::vector<Template>& templates,
                                      Reporter& report) {
  std::vector<Node> nodes = dependencies_of(templates);
  std::vector<std::size_t> ready;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].awaited == 0) ready.push_back(i);
  }
  std::vector<Template> ordered;
  while (ordered.size() < ready.size()) {
    checkpoint();
    const std::size_t next = ready[ordered.size()];
    if (nodes[next].inputs > kMaxTemplateInputs) {
      report.error({type.def, templates[next].attribute->name()}, Code::LimitExceeded,
                   cat("has a template that inserts more than ", kMaxTemplateInputs, " values"));
      return {};
    }
    ordered.push_back(templates[next]);
    for (const std::size_t user : nodes[next].users) {
      nodes[user].inputs += nodes[next].inputs;
      if (--nodes[user].awaited == 0) ready.push_back(user);
    }
  }
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].awaited == 0) continue;
    warn_of_ignored({type.def, templates[i].attribute->name()},
                    "it depends on a circle of templates", report);
  }
  return ordered;
}

}  // namespace

std::vector<Template> parse_templates(const Type& type, Reporter& report) {
  std::vector<Template> templates;
  for (const auto& [key, text] : type.def.options) {
    checkpoint();
    if (!key.starts_with(option::kDynamicAttributePrefix)) continue;
    const auto name = std::string_view(key).substr(option::kDynamicAttributePrefix.size());
    if (auto parsed = parse_template(type, name, text, report)) {
      templates.push_back(std::move(*parsed));
    }
  }
  return in_order_of_use(type, templates, report);
}

}  // namespace metagraph::types
